lexer grammar TemplateLexer;
tokens { STRING }
channels { NOTES }

OPEN: '{{' -> pushMode(CODE);
TEXT: ~'{'+ | '{';

mode CODE;
CLOSE: '}}' -> popMode;
NESTED: '{{' -> type(OPEN), pushMode(CODE);
BAR: '|';
NAME: [a-z]+;
QUOTE: '"' -> more, pushMode(QUOTED);
HASH: '#' -> channel(NOTES), pushMode(NOTE);
SPACE: [ \n] -> skip;

mode QUOTED;
END_QUOTE: '"' -> type(STRING), popMode;
QUOTED_TEXT: ('\\' . | ~[\\"]) -> more;

mode NOTE;
NOTE_WORD: [a-z]+ -> skip;
END_NOTE: -> skip, popMode;
