// input: "let a = 1 + 2 * -b; /* note /* inner */ */ print \"x\\\"y\", a;"
// input: "if a then if b then print 1; else print 2;"
// input: "LET iffy = 0x1F ? 1 : 2 + 3;"
// input: "print 1..2, 1.5;"
// input: "print \"open"
%lex
%options case-insensitive
%x comment string
digit   [0-9]
number  {digit}+ ("." {digit}+)?
%%
\s+                      /* skip */
<INITIAL,comment>"/*"    this.pushState('comment');
<comment>"*/"            { this.popState(); }
<comment>.|\n            /* skip */
\"                       this.begin("string");
<string>(\\.|[^"\\])+    return 'TEXT';
<string>\"               %{ this.popState(); %}
"let"                    return 'LET'
"if"|"then"|"else"|"print"
                         return yytext.toLowerCase() === "print" ? 'PRINT' : yytext.toLowerCase();
0x[0-9a-f]+              return 'NUMBER'
{digit}+/".."            return 'NUMBER'
{number}                 return 'NUMBER'
[a-z_]\w*                return 'NAME'
".."                     return '..'
[-+*=;,?:]               return yytext
<<EOF>>                  return 'EOF'
/lex

%right '?'
%nonassoc '..'
%left '+' '-'
%left '*'
%left NEGATIVE
%ebnf
%%
program: statement* EOF { return $1; } ;
statement
    : LET NAME[name] '=' expr ';'  -> [$name, $expr]
    | PRINT expr (',' expr)* ';'   {{ $$ = { list: $2 }; }}
    | 'if' expr 'then' statement
    | 'if' expr 'then' statement 'else' statement
    ;
expr: expr '+' expr { $$ = /[}"]/.test($expr1); }
    | expr '-' expr | expr '*' expr | expr '..' expr
    | expr '?' expr ':' expr
    | '-' expr %prec NEGATIVE
    | NUMBER | NAME | TEXT
    ;
