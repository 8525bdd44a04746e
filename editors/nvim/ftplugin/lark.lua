vim.bo.commentstring = '// %s'
vim.bo.comments = '://,b:#'
vim.b.undo_ftplugin = 'setlocal commentstring< comments<'
