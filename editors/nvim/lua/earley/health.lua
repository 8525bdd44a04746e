-- :checkhealth earley
local M = {}

local health = vim.health
local VERSION_TIMEOUT_MS = 5000

local function check_options()
  local types = require('earley').option_types
  for key, value in vim.spairs(vim.g.earley or {}) do
    if not types[key] then
      health.warn(('vim.g.earley.%s is not an option'):format(key), 'See :help earley-options')
    elseif type(value) ~= types[key] then
      health.error(('vim.g.earley.%s must be a %s'):format(key, types[key]))
    end
  end
end

local function check_server()
  local server = require('earley.server')
  local problem = server.problem()
  if problem then
    health.error(problem)
  elseif server.socket() then
    health.ok('a daemon listens on ' .. server.socket())
  else
    local path = server.executable()
    local run = vim.system({ path, '--version' }):wait(VERSION_TIMEOUT_MS)
    if run.code == 0 then
      health.ok(('%s: %s'):format(path, vim.trim(run.stdout)))
    else
      health.error(('%s --version failed: %s'):format(path, vim.trim(run.stderr)))
    end
  end
end

local function report_buffers()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'earley' })) do
    for bufnr in pairs(client.attached_buffers) do
      local status = vim.b[bufnr].earley_status
      health.info(('%s: %s'):format(vim.fn.bufname(bufnr), status and status.text or 'attached'))
    end
  end
end

function M.check()
  health.start('earley-ls')
  if vim.fn.has('nvim-0.12') == 0 then
    health.error('Neovim 0.12 or later is needed')
    return
  end
  check_options()
  check_server()
  report_buffers()
end

return M
