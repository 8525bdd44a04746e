# Settings, one to a line. There is no lexer, so each character is a token.
@builtin "whitespace.ne"
@builtin "number.ne"
@builtin "string.ne"

list[item, mark] -> $item (_ $mark _ $item):* {% ([first, rest]) => [first, ...rest.map((each) => each[3])] %}

# @sample width = 80; tags = [1, "two"]
# @reject width = = 80
settings -> list[setting, ";"]

setting -> [a-z]:+ _ "=" _ value

# A blank between empty brackets can belong to either `_`, so nearley would return two results.
# @sample(parses=2) [ ]
array -> "[" _ list[value, ","]:? _ "]"

# @sample TRUE
value -> decimal | dqstring | "true"i | "false"i | array
