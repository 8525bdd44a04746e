if exists('b:current_syntax')
  finish
endif

runtime! syntax/grammar.vim
syntax clear grammarComment grammarRegex grammarEmpty
syntax match grammarDirective +^/lex\>\|%prec\>\|%[{}]+
syntax match grammarRule /^\a[[:alnum:]_-]*\ze\_s*:/
syntax match grammarEmpty /<<EOF>>\|\\./
syntax match grammarRegex /\w\@1<!\[\%([^]\\]\|\\.\)*\]/
syntax match grammarComment +//.*+ contains=grammarTag
syntax region grammarComment start=+/\*+ end=+\*/+ contains=grammarTag

let b:current_syntax = 'jison'
