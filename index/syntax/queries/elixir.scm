(call
  target: (identifier) @keyword
  (arguments . [
    (alias) @name
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)])])) @function
