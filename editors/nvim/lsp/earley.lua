local server = require('earley.server')

local FOREST_COMMAND = 'earley.openForest'

local function opening_pages(kind)
  return function(command, context)
    require('earley.pages').open(assert(vim.lsp.get_client_by_id(context.client_id)), kind, command.arguments[1])
  end
end

---@type vim.lsp.Config
return {
  filetypes = { 'grammar', 'lark', 'bnf', 'ebnf', 'antlr', 'antlr4', 'yacc', 'jison', 'nearley', 'abnf' },

  cmd = server.start,

  capabilities = { experimental = { earleyShowText = true } },

  root_dir = function(bufnr, on_dir)
    -- A user's own `cmd` is theirs to get right.
    local problem = vim.lsp.config.earley.cmd == server.start and server.problem()
    if problem then
      vim.notify_once('earley-ls: ' .. problem .. '. See :checkhealth earley', vim.log.levels.WARN)
      return
    end
    -- An unnamed buffer, or an old revision, is in no folder.
    local name = vim.api.nvim_buf_get_name(bufnr)
    local folder = vim.startswith(name, '/') and vim.fs.dirname(name) or vim.fn.getcwd()
    on_dir(vim.fs.root(folder, '.git') or folder)
  end,

  before_init = function(params)
    params.initializationOptions =
      vim.tbl_extend('force', require('earley').server_settings(), { forestCommand = FOREST_COMMAND })
  end,

  commands = {
    [FOREST_COMMAND] = function(command, context)
      require('earley.forest').open(assert(vim.lsp.get_client_by_id(context.client_id)), command.arguments[1])
    end,
    ['earley.showDiagram'] = opening_pages('diagram'),
    ['earley.showTable'] = opening_pages('table'),
  },

  handlers = {
    ['earley/showText'] = function(_, shown)
      require('earley.results').show(shown)
    end,
    ['earley/status'] = function(_, status, context)
      require('earley').on_status(context.client_id, status)
    end,
  },
}
