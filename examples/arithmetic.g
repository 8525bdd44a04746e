// Start here. This grammar, in Lark's notation, never says which operator binds tighter.
//
// A sample must have exactly one parse. Change one, and its lens follows as you type.
// @sample 1 + 2
// @sample (1 + 2) * 3
// @reject 1 + + 2
//
// This one has two. Hover over it to compare them, or click its lens to see the forest.
// @sample 1 + 2 * 3

start: expr

// You need no sample to learn that: every save searches each rule for a sentence with two parses.
expr: expr "+" expr
    | expr "*" expr
    | "(" expr ")"
    | NUMBER

NUMBER: /[0-9]+/
%ignore " "
