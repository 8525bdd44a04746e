# input: "a ${ x + {y} } b \\$ c"
# input: "${IF if 12 /* note */ + `in ${x}`}"
# input: "${ 1 + 2 + 3 } €"
# input: "${ x "
@{%
const moo = require("moo");
const reserved = ["if", "else"];
const blanks = { ws: { match: /\s+/, lineBreaks: true }, comment: { match: /\/\*[^]*?\*\//, lineBreaks: true } };
const anyCase = (map) => {
  const type = moo.keywords(map);
  return (text) => type(text.toLowerCase());
};
const lexer = moo.states({
  text: {
    open: { match: "${", push: "code" },
    escape: /\\./,
    quote: { match: "`", pop: 1 },
    plain: moo.fallback,
  },
  code: {
    include: "common",
    brace: { match: "{", push: "code" },
    close: { match: "}", pop: 1 },
    quote: { match: "`", push: "text" },
    name: { match: /[A-Za-z_]\w*/, type: anyCase(Object.fromEntries(reserved.map((word) => [`kw_${word}`, word]))) },
  },
  common: { ...blanks, number: new RegExp("\\d+" + /(?:\.\d+)?/.source), plus: "+" },
});
lexer.next = ((next) => () => {
  let token;
  while ((token = next.call(lexer)) && ["ws", "comment"].includes(token.type)) {}
  return token;
})(lexer.next);
%}
@lexer lexer

text -> (%plain | %escape | "${" sum "}"):* {% id %}
sum  -> sum "+" sum {% ([left, , right]) => [left, right] %}
      | %kw_if:* atom
atom -> %name | %number | "x" | "{" sum %close | "`" text "`"
