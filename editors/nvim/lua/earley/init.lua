local M = {}

local SERVER_SETTINGS = { 'budget', 'sampleLenses', 'ruleLenses', 'lexer', 'dimUncovered' }

--- The type of each key of vim.g.earley.
M.option_types = {
  serverPath = 'string',
  socket = 'string',
  inlayHints = 'boolean',
  budget = 'number',
  sampleLenses = 'boolean',
  ruleLenses = 'boolean',
  lexer = 'string',
  importFolders = 'table',
  dimUncovered = 'boolean',
}

function M.options()
  return vim.tbl_extend('force', { inlayHints = true }, vim.g.earley or {})
end

--- The options that are the server's business.
function M.server_settings()
  local options, settings = M.options(), {}
  for _, key in ipairs(SERVER_SETTINGS) do
    settings[key] = options[key]
  end
  if vim.islist(options.importFolders) then
    settings.importFolders = vim.tbl_map(vim.fs.normalize, options.importFolders)
  end
  return settings
end

function M.on_attach(bufnr)
  vim.lsp.codelens.enable(true, { bufnr = bufnr })
  if M.options().inlayHints then
    vim.lsp.inlay_hint.enable(true, { bufnr = bufnr })
  end
end

--- Neovim 0.12 ignores a server's request to refresh the lenses of a buffer that has been edited.
local function reload_lenses(bufnr)
  if vim.lsp.codelens.is_enabled({ bufnr = bufnr }) then
    vim.lsp.codelens.enable(false, { bufnr = bufnr })
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  end
end

function M.on_status(client_id, status)
  local bufnr = vim.uri_to_bufnr(status.uri)
  local previous = vim.b[bufnr].earley_status
  vim.b[bufnr].earley_status = status
  -- A second status for one version brings the result of a build or a search.
  if previous and (previous.version == status.version or previous.searching) and not status.searching then
    reload_lenses(bufnr)
  end
  require('earley.forest').follow(client_id, status.uri)
  require('earley.pages').follow(client_id, status.uri)
  vim.api.nvim_exec_autocmds('User', { pattern = 'EarleyStatus', data = status, modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

--- One line about the current buffer, for 'statusline'.
function M.status()
  return vim.b.earley_status and vim.b.earley_status.text or ''
end

return M
