// input: "let größe = -1 + 2 ^ 3 ^ 4 * f(x, y)[0]; PRINT größe ? 'a''b' : \"c\\\"d\";"
// input: "if a then if b then print 1; else print 2; /* a /* nested */ note */ print 0x1F + .5e3;"
// input: "print Ωμέγα! * - 2 * 3; // to the end"
// input: "let letter = 1..2;\r\nprint <<a > b>> + <<>>;\n"
// input: "print 0X1f;"
grammar Script;
import Words;
options { caseInsensitive = true; }

start: statement* EOF;
statement
  : 'let' name=ID '=' expr ';' # Let
  | 'print' expr ';' # Print
  | 'if' expr 'then' statement ('else' statement)? # If
  ;
expr
  : expr '(' (arguments+=expr (',' arguments+=expr)*)? ')'
  | expr '[' expr ']'
  | <assoc=right> expr '^' expr
  | expr op=('*' | '/') expr
  | '-' expr
  | expr ('+' | MINUS) expr
  | expr '!'
  | expr '..' expr
  | <assoc=right> expr '?' expr ':' expr
  | atom
  ;

MINUS: '-';
HEX options { caseInsensitive = false; }: '0x' [0-9A-F]+ -> type(NUMBER);
STRING: '\'' (~'\'' | '\'\'')* '\'' | '"' ('\\"' | .)*? '"' | '<<' .*? '>>';
BLOCK_NOTE: '/*' (BLOCK_NOTE | .)*? '*/' -> channel(HIDDEN);
LINE_NOTE: '//' ~[\r\n]* ('\n' | EOF) -> skip;
