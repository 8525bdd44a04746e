grammar Words;

atom: ID | NUMBER | STRING;

ID: [\p{Letter}_] [\p{Alphabetic}\p{Nd}_]*;
NUMBER: (DIGITS | DIGITS? '.' DIGITS) ('e' [+\-]? DIGITS)?;
STRING: '`';
fragment DIGITS: '0'..'9'+;
SPACE: [\p{White_Space}]+ -> skip;
