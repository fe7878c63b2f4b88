(function_statement name: (_) @name) @function
(variable_declaration name: (_) @name value: (function)) @function
(field name: (_) @name value: (function)) @function
(program (variable_declaration (local) name: (_) @name) @variable)
