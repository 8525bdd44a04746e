-- Plugin managers put a repository's root on 'runtimepath'. The Neovim plugin itself is in editors/nvim.
local root = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
vim.opt.runtimepath:prepend(root .. '/editors/nvim')
dofile(root .. '/editors/nvim/plugin/earley.lua')
