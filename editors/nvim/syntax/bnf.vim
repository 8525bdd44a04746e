runtime! syntax/grammar.vim
