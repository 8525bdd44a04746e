%{
#include "tree.h"
%}
%define api.value.type {Node*}
%param {Run* run}
%%
start: s { run->root = $1; };
s: 'a' s { $$ = node('s', $2, 0, 0); } | 'a' { $$ = node('s', 0, 0, 0); };
