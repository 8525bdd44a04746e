// input: "a, b { width: 10px; size: 1.5em; weight: 400 } /* one */ c { } /* two */"
// input: "@use <<x > y>>; // the rest\nuse { colour: #0aF; text: \"a\\\"b\" f(1, g(2)); }\r\n"
// input: "größe { a: [[1]x[]] }"
grammar Styles;
options { output = AST; backtrack = true; }
tokens { BLOCK; CALL; USE = '@use'; }
scope Depth { int value; }

start: statement* EOF;
statement
scope Depth;
@init { $Depth::value = 0; }
  : USE^ RAW ';'!
  | names+=NAME (',' names+=NAME)* '{' (setting[1] (';' setting[2])* ';'?)? '}' -> ^(BLOCK $names+ setting*)
  ;
setting[int place] returns [String text]: NAME ':'! value+ { $text = $NAME.text + "}"; };
value
  : (NAME '(')=> NAME '(' value (',' value)* ')' -> ^(CALL NAME value+)
  | NAME | NUMBER | PIXELS | EMS | COLOUR | STRING | LIST
  ;

fragment PIXELS: ;
fragment EMS: ;
NUMBER: DIGIT+ ('.' DIGIT+)? ('px' { $type = PIXELS; } | 'em' { $type = EMS; })?;
NAME: ('a'..'z' | '\u00C0'..'\uFFFE')+;
COLOUR: '#' (DIGIT | 'a'..'f' | 'A'..'F')+;
STRING: '"' ('\\' . | ~(QUOTE | '\\'))* '"';
RAW: '<<' .* '>>';
LIST: '[' (LIST | ~('[' | ']'))* ']';
NOTE: '/*' (options { greedy = false; } : .)* '*/' { $channel = HIDDEN; };
LINE_NOTE @init { $channel = 7; }: '//' ~('\r' | '\n')*;
WS: (' ' | '\r' | '\n')+ { skip(); };
fragment DIGIT: '0'..'9';
fragment QUOTE: '"';
