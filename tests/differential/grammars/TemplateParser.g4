// input: "Dear {{ name | upper }}, { {{\"a }} \\\" b\"|trim}} 😀"
// input: "{{ a #note | {{ b\n}} }}{{ c }}"
// input: "{{ a }} }}"
// input: "{{ \"open"
parser grammar TemplateParser;
options { tokenVocab = TemplateLexer; }

start: (TEXT | code)* EOF;
code: OPEN value ('|' value)* '}}';
value: code | ~(OPEN | CLOSE | BAR);
