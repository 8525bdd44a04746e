/* Every kind of precedence, with aliases, mid-rule actions and one conflict that is left to the default. */
%token END 0 "end of file"
%token NUMBER "number" NAME IF "if" ELSE "else" WHILE DO LET IN
%precedence THEN
%precedence "else"
%right '='
%right '?' ':'
%nonassoc '<' LE
%left '+' '-'
%left '*'
%precedence NEG
%right '^'
%left '['
%%
program: statements
statements: %empty | statements statement
statement
  : "if" '(' expr ')' statement %prec THEN
  | IF '(' expr ')' statement ELSE statement
  | WHILE { enter(); } expr DO statement { leave('}'); }
  | expr ';'
  | error ';'
  ;
expr
  : expr[target] '=' expr
  | expr '?' expr ':' expr
  | expr '<' expr | expr LE expr
  | expr '+' expr | expr '-' expr | expr '*' expr | expr '^' expr
  | '-' expr %prec NEG
  | expr '[' expr ']'
  | LET NAME IN expr
  | "number" | NAME
  ;
