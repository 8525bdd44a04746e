// Start here: a Lark grammar that gives its operators no order.
//
// A sample must have one parse. Its lens follows as you type.
// @sample 1 + 2
// @sample (1 + 2) * 3
// @reject 1 + + 2
//
// This one has two. Click its lens to see the forest.
// @sample 1 + 2 * 3

start: expr

// Samples or none, each save looks for a sentence with two parses.
expr: expr "+" expr
    | expr "*" expr
    | "(" expr ")"
    | NUMBER

NUMBER: /[0-9]+/
%ignore " "
