if exists('b:current_syntax')
  finish
endif

syntax match earleyforestTitle /\%1l.*/
syntax match earleyforestBranch /[─│├└┌┐┘┬┴┤┼]\+/
syntax match earleyforestChosen /\<chosen by \S\+\%( \S\+\)*/
syntax match earleyforestHeading /^\%(Decided\|Choices, with .*\|Readings\|The reading that is left\|The shared forest\)$/
syntax match earleyforestChoice /^[• ] [·━]\+ .*/ contains=earleyforestTrack,earleyforestWords,earleyforestLabel
syntax match earleyforestTrack /\%<20v·\+/ contained
syntax match earleyforestWords /\%<20v━\+/ contained
syntax match earleyforestLabel /  \zs\[\S\+\|\]$/ contained
syntax match earleyforestKept /^✓/
syntax match earleyforestRuledOut /^✗/

highlight default link earleyforestHeading Statement
highlight default link earleyforestTrack NonText
highlight default link earleyforestWords Function
highlight default link earleyforestLabel Function
highlight default link earleyforestKept DiagnosticOk
highlight default link earleyforestRuledOut DiagnosticError
highlight default link earleyforestChosen Special
highlight default link earleyforestTitle Title
highlight default link earleyforestBranch NonText

let b:current_syntax = 'earleyforest'
