%{
#include "tree.h"
%}
%define api.value.type {Node*}
%param {Run* run}
%%
start: value { run->root = $1; };
value: object { $$ = node('v', $1, 0, 0); } | array { $$ = node('v', $1, 0, 0); }
  | 's' { $$ = node('v', 0, 0, 0); } | 'n' { $$ = node('v', 0, 0, 0); }
  | 't' { $$ = node('v', 0, 0, 0); } | 'f' { $$ = node('v', 0, 0, 0); } | 'z' { $$ = node('v', 0, 0, 0); };
object: '{' '}' { $$ = node('o', 0, 0, 0); } | '{' members '}' { $$ = node('o', $2, 0, 0); };
members: member { $$ = node('m', $1, 0, 0); } | members ',' member { $$ = node('m', $1, $3, 0); };
member: 's' ':' value { $$ = node('p', $3, 0, 0); };
array: '[' ']' { $$ = node('a', 0, 0, 0); } | '[' elements ']' { $$ = node('a', $2, 0, 0); };
elements: value { $$ = node('e', $1, 0, 0); } | elements ',' value { $$ = node('e', $1, $3, 0); };
