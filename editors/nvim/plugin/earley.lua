if vim.g.loaded_earley then
  return
end
vim.g.loaded_earley = true

if vim.fn.has('nvim-0.12') == 0 then
  vim.notify('earley-ls needs Neovim 0.12 or later', vim.log.levels.WARN)
  return
end

--- Most .cfg files hold settings. One of NLTK's starts with a rule or with %start.
local function nltk_or_nothing(_, bufnr)
  for _, line in ipairs(bufnr and vim.api.nvim_buf_get_lines(bufnr, 0, -1, false) or {}) do
    if line:find('^%s*[^#%s]') then
      return (line:find('^%s*[^%s=]+%s*%->') or line:find('^%%%s*start%s')) and 'bnf' or nil
    end
  end
end

vim.filetype.add({
  extension = {
    g = 'grammar',
    lark = 'lark',
    g4 = 'antlr4',
    y = 'yacc',
    yy = 'yacc',
    ypp = 'yacc',
    bnf = 'bnf',
    pcfg = 'bnf',
    ebnf = 'ebnf',
    jison = 'jison',
    ne = 'nearley',
    abnf = 'abnf',
  },
  pattern = { ['.*%.cfg'] = nltk_or_nothing },
})

vim.api.nvim_create_user_command('Earley', function(call)
  require('earley.commands').run(call.fargs)
end, {
  nargs = '+',
  complete = function(lead)
    return require('earley.commands').complete(lead)
  end,
  desc = 'Show a forest, search for ambiguity, or use the workbench',
})

-- Not in the configuration's on_attach, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('earley', {}),
  callback = function(event)
    if vim.lsp.get_client_by_id(event.data.client_id).name == 'earley' then
      require('earley').on_attach(event.buf)
    end
  end,
})

vim.lsp.enable('earley')
