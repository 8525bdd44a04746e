" What Lark, BNF and the other notations of .g files have in common. The server's semantic tokens add the rest.
if exists('b:current_syntax')
  finish
endif

syntax match grammarOperator /->\|→\|::=\|:=\|[:=|?*+]/
syntax match grammarRule /^\s*[?!]\?\zs\%(<[^<>]\+>\|\h[[:alnum:]_'-]*\)\ze\%(\.-\?\d\+\)\?\s*\%(->\|→\|[:=]\)/
syntax match grammarDirective /^\s*%[%a-z-]\+/
syntax match grammarEmpty /ε\|\<eps\%(ilon\)\?\>/
syntax match grammarString /"\%([^"\\]\|\\.\)*"/
" After a name, a quote is a prime.
syntax match grammarString /[[:alnum:]_']\@1<!'\%([^'\\]\|\\.\)*'/
syntax match grammarRegex +/[^ */]\@=\%([^/\\]\|\\.\)\+/+

syntax match grammarComment +//.*+ contains=grammarTag
syntax match grammarComment /\%(^\|\s\)\zs#\%(x\x\)\@!.*/ contains=grammarTag
syntax match grammarComment /^;\s.*/ contains=grammarTag
syntax region grammarComment start=+/\*+ end=+\*/+ contains=grammarTag
syntax region grammarComment start=/(\*\%(\s\|$\)/ end=/\*)/ contains=grammarTag
syntax match grammarTag /@\%(sample\|reject\|tree\|ambiguous\|head\|start\|lexer\|parser\|notation\|scanner\|token\|skip\|indent\|model\|treebank\)\>/ contained

highlight default link grammarOperator Operator
highlight default link grammarRule Function
highlight default link grammarDirective PreProc
highlight default link grammarEmpty Constant
highlight default link grammarString String
highlight default link grammarRegex Special
highlight default link grammarComment Comment
highlight default link grammarTag SpecialComment

let b:current_syntax = 'grammar'
