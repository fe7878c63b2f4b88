(function_definition declarator: (_) @declarator) @function
(declaration declarator: (_) @declarator) @variable
(type_definition declarator: (_) @declarator) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_function_def name: (_) @name) @macro
(preproc_def name: (_) @name value: (_)) @constant
