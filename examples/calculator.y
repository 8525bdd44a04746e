/* Arithmetic in yacc. The rule is ambiguous as written, but the declarations settle every
   choice, so its verdict is "resolved". Take '*' out of its %left line and save to see a witness.

   A yacc file has no lexer, so a sample is a list of tokens. */

// @sample NUMBER + NUMBER * NUMBER
// @sample - NUMBER ^ ( NUMBER - NUMBER )
// @reject NUMBER < NUMBER < NUMBER

%token NUMBER

%nonassoc '<'
%left '+' '-'
%left '*' '/'
%precedence NEGATION
%right '^'

%%

expr
  : expr '<' expr             { $$ = $1 < $3; }
  | expr '+' expr             { $$ = $1 + $3; }
  | expr '-' expr             { $$ = $1 - $3; }
  | expr '*' expr             { $$ = $1 * $3; }
  | expr '/' expr             { $$ = $1 / $3; }
  | expr '^' expr             { $$ = pow($1, $3); }
  | '-' expr %prec NEGATION   { $$ = -$2; }
  | '(' expr ')'              { $$ = $2; }
  | NUMBER
  ;
