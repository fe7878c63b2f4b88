(class_declaration (type_identifier) @name) @class
(object_declaration (type_identifier) @name) @class
(function_declaration (simple_identifier) @name) @function
(secondary_constructor "constructor" @name) @method
(property_declaration (variable_declaration (simple_identifier) @name)) @variable
(type_alias (type_identifier) @name) @type
(companion_object (type_identifier) @name) @class
