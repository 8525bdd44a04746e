%{
#include "tree.h"
%}
%define api.value.type {Node*}
%param {Run* run}
%%
start: e { run->root = $1; };
e: e '+' t { $$ = node('e', $1, $3, 0); } | t { $$ = node('e', $1, 0, 0); };
t: t '*' f { $$ = node('t', $1, $3, 0); } | f { $$ = node('t', $1, 0, 0); };
f: '(' e ')' { $$ = node('f', $2, 0, 0); } | 'n' { $$ = node('f', 0, 0, 0); };
