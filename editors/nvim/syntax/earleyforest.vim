if exists('b:current_syntax')
  finish
endif

syntax match earleyforestTitle /\%1l.*/
syntax match earleyforestBranch /[─│├└┌┐┘┬┴┤┼]\+/
syntax match earleyforestChosen /\<chosen by \S\+\%( \S\+\)*/

highlight default link earleyforestChosen Special
highlight default link earleyforestTitle Title
highlight default link earleyforestBranch NonText

let b:current_syntax = 'earleyforest'
