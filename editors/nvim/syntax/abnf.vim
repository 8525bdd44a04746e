if exists('b:current_syntax')
  finish
endif

runtime! syntax/grammar.vim
syntax clear grammarComment grammarRegex grammarEmpty grammarDirective grammarString
syntax match grammarOperator +/+
syntax match grammarString /\c\%(%[si]\)\?"[^"]*"/
syntax match grammarEmpty /\c%[xdb]\x\+\%([-.]\x\+\)*/
syntax match grammarRegex /<[^>]*>/
syntax match grammarComment /;.*/ contains=grammarTag
syntax match grammarComment /^[^;"=]*\[Page \d\+\]\s*$\|^\%x0c\?RFC \d\+ .*/

let b:current_syntax = 'abnf'
