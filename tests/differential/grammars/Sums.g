// input: "1 + 2.5e-3 * (x_1 - -4) ** 2 ** y"
// input: "if iffy <= 0x1F then 'a''b' else f(1, 2) -- the rest\n"
grammar Sums;
tokens { POWER = '**'; }

start: expr EOF;
expr: 'if' sum ('<' | '<=') sum 'then' expr 'else' expr | sum;
sum: product (op=('+' | '-') product)*;
product: power ('*' power)*;
power: '-' power | atom ('**' power)?;
atom: NAME ('(' expr (',' expr)* ')')? | NUMBER | TEXT | '(' expr ')';

NAME: LETTER (LETTER | DIGITS[false])*;
NUMBER: '0x' ('0'..'9' | 'A'..'F')+ | DIGITS[true] ('.' DIGITS[true])? ('e' '-'? DIGITS[true])?;
TEXT: '\'' ('\'\'' | ~'\'')* '\'';
NOTE: '--' .* '\n' { skip(); };
WS: ' '+ { $channel = HIDDEN; };
fragment LETTER: 'a'..'z' | '_';
fragment DIGITS[boolean counted]: '0'..'9'+;
