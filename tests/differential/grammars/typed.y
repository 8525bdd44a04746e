%{
#include <stdio.h>
%}
%require "3.2"
%define api.pure full
%define parse.error verbose
%locations
%union { int number; char *name; }
%token <number> NUMBER 300 "number"
%token <name> NAME
%token IF THEN ELSE
%type <number> expr term
%nterm <name> target
%left '+' '-'
%left '*'
%right UMINUS
%destructor { free($$); } <name>
%expect 1
%start program
%%
program: %empty | program statement ';' ;
statement: target[to] '=' expr { set($to, $3); @$ = @1; }
  | IF expr THEN statement
  | IF expr THEN statement ELSE <number>{ $$ = $2; } statement { done($6); }
  | error { yyerrok; }
  ;
target: NAME ;
expr: expr[l] '+' expr[r] { $$ = $l + $r; }
  | expr '-' expr { $$ = $1 - $3; }
  | expr '*' expr { $<number>$ = $1 * $3; }
  | '-' expr %prec UMINUS { $$ = -$2; }
  | term
  ;
term: "number" | '(' expr ')' { $term = $expr; } ;
%%
