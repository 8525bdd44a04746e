-- Run in a Neovim that has installed the plugin and opened an ambiguous grammar.
local ok, problem = pcall(function()
  local warned = vim.wait(30000, function()
    return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
      return diagnostic.code == 'ambiguous-rule'
    end)
  end)
  assert(warned, 'no warning came')
  vim.cmd.help('earley-daemon')
  assert(vim.fn.expand('%:t') == 'earley.txt', 'the help page is missing')
end)
io.stderr:write(ok and '\n' or problem .. '\n')
vim.cmd.cquit({ count = ok and 0 or 1, bang = true })
