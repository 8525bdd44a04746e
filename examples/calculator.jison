%lex
%%
\s+                   /* skip */
[0-9]+("."[0-9]+)?    return 'NUMBER'
"pi"                  return 'PI'
"+"                   return '+'
"-"                   return '-'
"*"                   return '*'
"/"                   return '/'
"^"                   return '^'
"("                   return '('
")"                   return ')'
<<EOF>>               return 'EOF'
/lex

%left '+' '-'
%left '*' '/'
%right '^'
%left NEGATIVE

%%

/* @sample 2 * pi * (1.5 + 3) ^ 2 */
/* @reject 2 pi */
calculation
    : expr EOF { return $expr; }
    ;

/* @sample -1 - 2 / 4 */
expr
    : expr '+' expr            -> $1 + $3
    | expr '-' expr            -> $1 - $3
    | expr '*' expr            -> $1 * $3
    | expr '/' expr            -> $1 / $3
    | expr '^' expr            -> $1 ** $3
    | '-' expr %prec NEGATIVE  -> -$2
    | '(' expr ')'             -> $2
    | NUMBER                   -> Number(yytext)
    | PI                       -> Math.PI
    ;
