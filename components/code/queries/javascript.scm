; grammar: tree_sitter_javascript
; suffixes: .js .mjs .cjs .jsx
; line_comment: //
; block_comment: /* */

(function_declaration name: (identifier) @function)
(function_expression name: (identifier) @function)
(generator_function_declaration name: (identifier) @function)
(generator_function name: (identifier) @function)
((method_definition name: [(property_identifier) (private_property_identifier)] @function)
 (#not-eq? @function "constructor"))
(variable_declarator
  name: (identifier) @function
  value: [(arrow_function) (function_expression) (generator_function)])

(class_declaration name: (identifier) @class)
(class name: (identifier) @class)

(variable_declarator name: (identifier) @variable)
(formal_parameters (identifier) @variable)
(arrow_function parameter: (identifier) @variable)
(catch_clause parameter: (identifier) @variable)
(for_in_statement kind: _ left: (identifier) @variable)
(field_definition property: [(property_identifier) (private_property_identifier)] @variable)
(assignment_pattern left: (identifier) @variable)
(array_pattern (identifier) @variable)
(rest_pattern (identifier) @variable)
(pair_pattern value: (identifier) @variable)
(shorthand_property_identifier_pattern) @variable
; `[a, b] = [b, a]` has the shape of a declaration and declares nothing.
(assignment_expression left: [(array_pattern) (object_pattern)] @use)

[(string) (template_string)] @string
(comment) @comment
((comment) @docstring (#match? @docstring "^/\\*\\*[^*/]"))
