(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(class_declaration name: (_) @name) @class
(method_definition name: (_) @name) @method
(variable_declarator name: (identifier) @name) @variable
(pair key: (_) @name value: [(arrow_function) (function_expression)]) @method
(assignment_expression left: (_) @name right: [(arrow_function) (function_expression) (class)]) @function
(export_statement "default" @name value: [(arrow_function) (function_expression !name)]) @function
(export_statement "default" @name value: (class !name)) @class
