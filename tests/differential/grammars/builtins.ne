# input: "i -12"
# input: "d -1.50,2 , 3"
# input: "j 1.5e-3"
# input: "p 12.5%"
# input: "u 7"
# input: "s \"a\\n\\u00e9\" 'it\\'s' `😀`"
# input: "MOOO\u000b"
# input: "MOO\r"
# input: "ЖуК 😀"
# input: "x😀"
@builtin "number.ne"
@builtin "string.ne"
@builtin "whitespace.ne"
@builtin "postprocessors.ne"
@builtin "cow.ne"
@{% const letter = /[w-z]/; %}

main => "i" __ int {% nth(2) %}
      | "d" __ delimited[decimal, _ "," _]
      | "j" __ jsonfloat
      | "p" __ percentage
      | "u" __ (unsigned_int | unsigned_decimal)
      | "s" (__ string):+
      | cow _
      | "жук"i _ "😀"
      | %letter . .
string --> dqstring | sqstring | btstring
