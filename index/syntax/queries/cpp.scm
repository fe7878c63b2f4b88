(class_specifier name: (_) @name body: (_)) @class
(field_declaration declarator: (_) @declarator) @variable
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
