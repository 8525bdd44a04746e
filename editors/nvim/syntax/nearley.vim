if exists('b:current_syntax')
  finish
endif

runtime! syntax/grammar.vim
syntax clear grammarComment grammarRegex grammarEmpty grammarDirective grammarRule grammarString
syntax match grammarOperator /[-=]\+>/
syntax match grammarRule /[[:alnum:]_?+]\+\ze\%(\[[[:alnum:]_, ]*\]\)\?\s*[-=]\+>/
syntax match grammarDirective /[@%$]\w\+/
syntax keyword grammarEmpty null
syntax match grammarString /"\%([^"\\]\|\\.\)*"/
syntax region grammarString start=/`/ end=/`/
syntax match grammarRegex /\w\@1<!\[\%([^\\]\|\\.\)\{-1,}\]/
syntax match grammarComment /#.*/ contains=grammarTag

unlet b:current_syntax
syntax include @grammarScript syntax/javascript.vim
syntax region grammarCode matchgroup=grammarDirective start=/@\?{%/ end=/%}/ keepend contains=@grammarScript
syntax sync fromstart

let b:current_syntax = 'nearley'
