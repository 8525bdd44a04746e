// JSON in ANTLR 4: an unambiguous grammar, whose samples are its test suite.
//
// @sample {"name": "Earley", "years": [1968, 1970], "cubic": true}
// @sample [-0.5e3, "tab\t", false, null, {}, []]
// @reject {"trailing": "comma",}
// @reject [01]
//
// Each file that matches is a sample too.
// @sample(file=json/*.json)

grammar Json;

document: value EOF;

value: object | array | STRING | NUMBER | 'true' | 'false' | 'null';

object: '{' (member (',' member)*)? '}';

// @sample "depth": 2
member: STRING ':' value;

array: '[' (value (',' value)*)? ']';

STRING: '"' (ESCAPE | ~["\\\u0000-\u001F])* '"';
NUMBER: '-'? ('0' | [1-9] [0-9]*) ('.' [0-9]+)? ([eE] [+\-]? [0-9]+)?;
BLANK: [ \t\r\n]+ -> skip;

fragment ESCAPE: '\\' (["\\/bfnrt] | 'u' HEX HEX HEX HEX);
fragment HEX: [0-9a-fA-F];
