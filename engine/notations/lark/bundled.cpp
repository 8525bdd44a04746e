#include "engine/notations/lark/bundled.h"

namespace earley::lark {
namespace {

// The `basic` lexer ranks terminals by the length of the regex that they add up to. So these must also come to the
// same lengths as Lark's, which tests/differential/lark_peer.py checks.
constexpr std::string_view kCommon = R"lark(LCASE_LETTER: /[a-z]/
UCASE_LETTER: /[A-Z]/
DIGIT: /[0-9]/
LETTER: LCASE_LETTER | UCASE_LETTER
HEXDIGIT: DIGIT | /[a-f]/ | /[A-F]/

WORD: LETTER+
CNAME: (LETTER | "_") (LETTER | DIGIT | "_")*

_SIGN: "-" | "+"
_EXP: ("E" | "e") SIGNED_INT
INT: DIGIT+
DECIMAL: "." INT | INT "." [INT]
FLOAT: DECIMAL [_EXP] | INT _EXP
NUMBER: INT | FLOAT
SIGNED_INT: _SIGN? INT
SIGNED_FLOAT: _SIGN? FLOAT
SIGNED_NUMBER: _SIGN? NUMBER

// A string ends at the first quote that follows an even number of backslashes.
ESCAPED_STRING: /"/ _STRING_ESC_INNER /"/
_STRING_ESC_INNER: _STRING_INNER /(?<!\\)/ /(\\\\)*?/
_STRING_INNER: /.*?/

LF: /\x0a/
CR: /\x0d/
NEWLINE: ([CR] LF)+
WS_INLINE: (/\x09/ | " ")+
WS: /[\t\n\f\r ]/+

C_COMMENT: "/*" /(\n|.)*?/ "*/"
CPP_COMMENT: /\/\// /[^\n]*/
SH_COMMENT: /#/ /[^\n]*/
SQL_COMMENT: /--/ /[^\n]*/
)lark";

constexpr std::string_view kUnicode = R"lark(// With the no-break space.
WS: /[\t\n\f\r \u00a0]/+
WS_INLINE: /[\t \u00a0]/+
)lark";

constexpr std::string_view kLark = R"lark(%import common (WS_INLINE)
%import common.SIGNED_INT -> NUMBER
%import common.ESCAPED_STRING -> _STRING

start: ([_item] _NL)* [_item]
_item: statement | token | rule

statement: "%declare" name+
         | "%ignore" expansions
         | "%override" rule
         | "%import" import_path (name_list | ["->" name])
import_path: ["."] (name ".")* name
name_list: "(" (name ",")* name ")"

token: TOKEN token_params [priority] ":" expansions
token_params: | "{" (TOKEN ",")* TOKEN "}"
rule: RULE rule_params [priority] ":" expansions
rule_params: | "{" (RULE ",")* RULE "}"
priority: "." NUMBER

expansions: alias | expansions _VBAR alias
alias: expansion | expansion "->" RULE
expansion: | expansion expr
expr: atom | atom OP | atom "~" NUMBER | atom "~" NUMBER ".." NUMBER
atom: value | "[" expansions "]" | "(" expansions ")"
value: REGEXP | STRING [".." STRING] | name ["{" (value ",")* value "}"]
name: TOKEN | RULE

TOKEN: /_?[A-Z][A-Z0-9_]*/
RULE: /!?[?_]?[a-z][a-z0-9_]*/
OP: /\?(?![a-z])|[*+]/
STRING: _STRING ["i"]
REGEXP: /\/(?!\/)(?:\\[\\\/]|[^\/])*?\/[ilmsux]*/
COMMENT: /\s*(?:#|\/\/)[^\n]*/
_NL: /(?:\r?\n)+\s*/
_VBAR: [_NL] "|"
)lark";

constexpr std::string_view kPython = R"lark(%declare _INDENT _DEDENT

file_input: (stmt | _NEWLINE)*
eval_input: testlist _NEWLINE*
single_input: simple_stmt | [compound_stmt] _NEWLINE

// Statements
stmt: compound_stmt | simple_stmt
suite: _NEWLINE _INDENT stmt+ _DEDENT | simple_stmt
simple_stmt: small_stmt (";" small_stmt)* ";"? _NEWLINE
small_stmt: assert_stmt | assign_stmt | del_stmt | expr_stmt | flow_stmt | global_stmt | import_stmt
          | nonlocal_stmt | pass_stmt
flow_stmt: break_stmt | continue_stmt | raise_stmt | return_stmt | yield_stmt
compound_stmt: async_stmt | classdef | decorated | for_stmt | funcdef | if_stmt | match_stmt | try_stmt
             | while_stmt | with_stmt

assert_stmt: "assert" test ("," test)?
break_stmt: "break"
continue_stmt: "continue"
del_stmt: "del" exprlist
expr_stmt: testlist_star_expr
global_stmt: "global" _names
nonlocal_stmt: "nonlocal" _names
pass_stmt: "pass"
raise_stmt: "raise" (test ("from" test)?)?
return_stmt: "return" testlist?
yield_stmt: yield_expr
_names: name | _names "," name

assign_stmt: assign | annassign | augassign
assign: testlist_star_expr ("=" (testlist_star_expr | yield_expr))+
annassign: testlist_star_expr ":" test ("=" test)?
augassign: testlist_star_expr augassign_op (testlist | yield_expr)
augassign_op: "%=" | "&=" | "**=" | "*=" | "+=" | "-=" | "//=" | "/=" | "<<=" | ">>=" | "@=" | "^=" | "|="

import_stmt: import_from | import_name
import_name: "import" dotted_as_names
import_from: "from" (dots | dots? dotted_name) "import" (import_as_names | "(" import_as_names ")" | "*")
import_as_names: _cs_list{import_as_name}
import_as_name: name ("as" name)?
dotted_as_names: dotted_as_name | dotted_as_names "," dotted_as_name
dotted_as_name: dotted_name ("as" name)?
dotted_name: name | dotted_name "." name
dots: "."+

if_stmt: "if" test ":" suite elifs _else?
elifs: elif_*
elif_: "elif" test ":" suite
_else: "else" ":" suite
while_stmt: "while" test ":" suite _else?
for_stmt: "for" exprlist "in" testlist ":" suite _else?
try_stmt: "try" ":" suite (finally | except_clauses _else? finally?)
except_clauses: except_clause+
except_clause: "except" (test ("as" name)?)? ":" suite
finally: "finally" ":" suite
with_stmt: "with" with_items ":" suite
with_items: with_item | with_items "," with_item
with_item: test ("as" name)?
async_stmt: ASYNC (for_stmt | funcdef | with_stmt)

// Definitions
decorated: decorators (async_funcdef | classdef | funcdef)
decorators: decorator+
decorator: "@" dotted_name _call? _NEWLINE
classdef: "class" name _call? ":" suite
async_funcdef: ASYNC funcdef
funcdef: "def" name "(" parameters? ")" ("->" test)? ":" suite
parameters: kwparams | starparams
          | paramvalue ("," paramvalue)* ("," SLASH ("," paramvalue)*)? ("," (kwparams | starparams)?)?
paramvalue: typedparam ("=" test)?
typedparam: name (":" test)?
starparams: (starguard | starparam) poststarparams
starguard: "*"
starparam: "*" typedparam
poststarparams: ("," paramvalue)* ("," kwparams)?
kwparams: "**" typedparam ","?

lambdef: "lambda" lambda_params? ":" test
lambdef_nocond: "lambda" lambda_params? ":" test_nocond
lambda_params: lambda_kwparams | lambda_starparams
             | lambda_paramvalue ("," lambda_paramvalue)* ("," (lambda_kwparams | lambda_starparams)?)?
lambda_paramvalue: name ("=" test)?
lambda_starparams: "*" name? ("," lambda_paramvalue)* ("," lambda_kwparams?)?
lambda_kwparams: "**" name ","?

// Patterns
match_stmt: "match" test ":" _NEWLINE _INDENT case+ _DEDENT
case: "case" pattern ("if" test)? ":" suite
pattern: as_pattern | sequence_item_pattern "," _sequence_pattern
as_pattern: or_pattern ("as" NAME)?
or_pattern: closed_pattern | or_pattern "|" closed_pattern
closed_pattern: NAME | "_" | attr_pattern | class_pattern | literal_pattern
              | "(" as_pattern ")" | "(" (sequence_item_pattern "," _sequence_pattern)? ")"
              | "[" _sequence_pattern "]"
              | "{" (mapping_item_pattern ",")* (mapping_item_pattern | "**" NAME ","?)? "}"
literal_pattern: inner_literal_pattern
inner_literal_pattern: "False" | "None" | "True" | STRING | number
attr_pattern: NAME ("." NAME)+
name_or_attr_pattern: NAME ("." NAME)*
mapping_item_pattern: (attr_pattern | literal_pattern) ":" as_pattern
_sequence_pattern: _cs_list{sequence_item_pattern}?
sequence_item_pattern: "*" NAME | as_pattern
class_pattern: name_or_attr_pattern "(" (arguments_pattern ","?)? ")"
arguments_pattern: keyws_arg_pattern | pos_arg_pattern ("," keyws_arg_pattern)?
pos_arg_pattern: as_pattern ("," as_pattern)*
keyws_arg_pattern: keyw_arg_pattern ("," keyw_arg_pattern)*
keyw_arg_pattern: NAME "=" as_pattern

// Expressions, the loosest first
yield_expr: "yield" ("from" test | testlist?)
test: assign_expr | lambdef | or_test | or_test "if" or_test "else" test
test_nocond: lambdef_nocond | or_test
assign_expr: name ":=" test
or_test: and_test | or_test "or" and_test
and_test: not_test_ | and_test "and" not_test_
not_test_: comparison | "not" not_test_
comparison: expr | comparison comp_op expr
comp_op: "!=" | "<" | "<=" | "<>" | "==" | ">" | ">=" | "not"? "in" | "is" "not"?
star_expr: "*" expr
expr: or_expr
or_expr: xor_expr | or_expr "|" xor_expr
xor_expr: and_expr | xor_expr "^" and_expr
and_expr: shift_expr | and_expr "&" shift_expr
shift_expr: arith_expr | shift_expr _shift_op arith_expr
arith_expr: term | arith_expr _add_op term
term: factor | term _mul_op factor
factor: power | _unary_op factor
power: await_expr | await_expr "**" factor
await_expr: atom_expr | AWAIT atom_expr
_shift_op: ">>" | "<<"
_add_op: "-" | "+"
_mul_op: "%" | "*" | "/" | "//" | "@"
_unary_op: "~" | "-" | "+"

atom_expr: atom | atom_expr ("." name | "[" subscriptlist "]" | _call)
atom: name | number | string_concat | "..." | "False" | "None" | "True"
    | "(" (test | yield_expr | _tuple_inner | comprehension{test_or_star_expr})? ")"
    | "[" (_exprlist | comprehension{test_or_star_expr})? "]"
    | "{" (_exprlist | _dict_exprlist | comprehension{test} | comprehension{key_value})? "}"
string_concat: string+
key_value: test ":" test
subscriptlist: _cs_list{subscript}
subscript: test | test? ":" test? sliceop?
sliceop: ":" test?

_call: "(" arguments? ")"
arguments: comprehension{test} | kwargs | starargs | argvalue ("," argvalue)* ("," (kwargs | starargs)?)?
argvalue: test | test "=" test
starargs: stararg ("," stararg)* ("," argvalue)* ("," kwargs)?
stararg: "*" test
kwargs: "**" test ("," argvalue)*

comprehension{comp_result}: comp_result comp_fors comp_if?
comp_fors: comp_for+
comp_for: ASYNC? "for" exprlist "in" or_test
comp_if: "if" test_nocond

// Lists
cs_list{item}: _cs_list{item}
_cs_list{item}: item ("," item)* [","]
test_or_star_expr: star_expr | test
testlist: test | testlist_tuple
testlist_tuple: test "," _cs_list{test}?
testlist_star_expr: _exprlist
exprlist: _cs_list{_target}
_target: star_expr | expr
_exprlist: _cs_list{test_or_star_expr}
_tuple_inner: test_or_star_expr "," _exprlist?
_dict_exprlist: _cs_list{_dict_item}
_dict_item: "**" expr | key_value

// Words
name: "case" | "match" | NAME
encoding_decl: name
number: BIN_NUMBER | DEC_NUMBER | FLOAT_NUMBER | HEX_NUMBER | IMAG_NUMBER | OCT_NUMBER
string: LONG_STRING | STRING

ASYNC: "async"
AWAIT: "await"
SLASH: "/"
NAME: /[^\d\W]\w*/
COMMENT: /#/ /[^\n]*/
_NEWLINE: (COMMENT | /\r?\n[ \t]*/)+

_PREFIX: /(?:r[bfu]|[bfu]?r?)/i
LONG_STRING: _PREFIX /(?:'''(?:[^\\]|\\.)*?'''|"""(?:[^\\]|\\.)*?""")/s
STRING: _PREFIX /(?:'(?!'')(?:[^'\\\n]|\\.)*'|"(?!"")(?:[^"\\\n]|\\.)*")/

_SPECIAL_DEC: /[0-9](?:_?[0-9])*/
_EXP: /[eE][-+]?/ _SPECIAL_DEC
DECIMAL: _SPECIAL_DEC "." [_SPECIAL_DEC] | "." _SPECIAL_DEC
DEC_NUMBER: /[1-9](?:_?[0-9])*/ | /0(?:_?0)*(?![1-9])/
BIN_NUMBER.2: /0[bB](?:_?[01])+/
OCT_NUMBER.2: /0[oO](?:_?[0-7])+/
HEX_NUMBER.2: /0[xX](?:_?[0-9a-fA-F])+/
FLOAT_NUMBER.2: DECIMAL [_EXP] | _SPECIAL_DEC _EXP
IMAG_NUMBER.2: (FLOAT_NUMBER | _SPECIAL_DEC) /[jJ]/
)lark";

}  // namespace

SharedFile bundled_module(std::string_view name) {
  const std::string_view text = name == "common.lark"    ? kCommon
                                : name == "unicode.lark" ? kUnicode
                                : name == "lark.lark"    ? kLark
                                : name == "python.lark"  ? kPython
                                                         : "";
  if (text.empty()) return nullptr;
  return std::make_shared<const SourceFile>(std::string(kBundledFolder) += name, std::string(text),
                                            SourceFile::Origin::BuiltIn);
}

}  // namespace earley::lark
