-- Finds the server and connects to it.
local M = {}

local checkout = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h:h')

local function path_option(key)
  local path = require('earley').options()[key]
  return path and path ~= '' and vim.fs.normalize(path) or nil
end

function M.socket()
  return path_option('socket')
end

--- The option; else what is on PATH; else what scripts/run built in the plugin's own checkout.
function M.executable()
  local configured = path_option('serverPath')
  for _, name in ipairs(configured and { configured } or { 'earley-ls', checkout .. '/build/earley-ls' }) do
    if vim.fn.executable(name) == 1 then
      return vim.fn.exepath(name)
    end
  end
end

local function is_listening(socket)
  local connected, channel = pcall(vim.fn.sockconnect, 'pipe', socket)
  if connected then
    vim.fn.chanclose(channel)
  end
  return connected
end

--- Why there is no server to talk to, or nil.
function M.problem()
  local socket = M.socket()
  if socket then
    if not is_listening(socket) then
      return ('no daemon listens on %s. Start one with `earley-ls --listen %s`'):format(socket, socket)
    end
  elseif not M.executable() then
    local configured = path_option('serverPath')
    return configured and ('serverPath is %s, which is not an executable'):format(configured)
      or ('the server is not on PATH. Install it, or build it with `%s/scripts/run --version`'):format(checkout)
  end
end

function M.start(dispatchers)
  local socket = M.socket()
  if socket then
    return vim.lsp.rpc.connect(socket)(dispatchers)
  end
  return vim.lsp.rpc.start({ M.executable(), '--stdio' }, dispatchers)
end

return M
