-- The subcommands of :Earley.
local M = {}

local subcommands = {}

local function cursor_target(client, uri)
  return { uri = uri, position = vim.lsp.util.make_position_params(0, client.offset_encoding).position }
end

function subcommands.forest(client, uri)
  require('earley.forest').open(client, cursor_target(client, uri))
end

for _, kind in ipairs({ 'diagram', 'table' }) do
  subcommands[kind] = function(client, uri)
    require('earley.pages').open(client, kind, cursor_target(client, uri))
  end
end

function subcommands.search(client, uri, seconds)
  local budget = seconds and tonumber(seconds)
  if seconds and not budget then
    return seconds .. ' is not a number of seconds'
  end
  client:exec_cmd({ command = 'earley.searchLonger', arguments = { { uri = uri, budget = budget } } })
end

function subcommands.stop(client, uri)
  client:exec_cmd({ command = 'earley.stopSearch', arguments = { { uri = uri } } })
end

for name, command in pairs({
  chart = 'earley.showChart',
  cnf = 'earley.showNormalForm',
  compare = 'earley.compareWithSaved',
  generate = 'earley.showSentences',
  profile = 'earley.profile',
}) do
  subcommands[name] = function(client, uri)
    client:exec_cmd({ command = command, arguments = { cursor_target(client, uri) } })
  end
end

function M.complete(lead)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(subcommands))
  table.sort(names)
  return names
end

--- Returns what went wrong, if anything did.
local function dispatch(name, argument)
  if not subcommands[name] then
    return ('there is no command %s, only %s'):format(name, table.concat(M.complete(''), ', '))
  end
  local client = vim.lsp.get_clients({ name = 'earley', bufnr = 0 })[1]
  if not client then
    return 'not attached to this buffer. See :checkhealth earley'
  end
  return subcommands[name](client, vim.uri_from_bufnr(0), argument)
end

function M.run(words)
  local problem = dispatch(unpack(words))
  if problem then
    vim.notify('earley-ls: ' .. problem, vim.log.levels.WARN)
  end
end

return M
