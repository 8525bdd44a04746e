-- The forest as text in a split, which follows its sample or rule through edits.
local results = require('earley.results')

local M = {}

--- What the split shows.
---@type { client: vim.lsp.Client, target: table, buffer: integer }?
local view

local function is_open()
  return view ~= nil and vim.api.nvim_buf_is_loaded(view.buffer)
end

local function reveal(buffer)
  if vim.fn.bufwinid(buffer) == -1 then
    local window = vim.api.nvim_open_win(buffer, false, { split = 'right' })
    for option, value in pairs({ wrap = false, number = false, relativenumber = false, spell = false, list = false }) do
      vim.wo[window][0][option] = value
    end
  end
end

local function request(client, target, on_result)
  client:request('earley/forest', { target = target, format = 'text' }, function(error, result)
    if not error then
      on_result(result)
    elseif error.code ~= vim.lsp.protocol.ErrorCodes.ContentModified then
      vim.notify('earley-ls: ' .. error.message, vim.log.levels.ERROR)
    end
  end)
end

--- `target` comes from a lens, or is `{ uri, position }`.
function M.open(client, target)
  request(client, target, function(result)
    if not result then
      vim.notify('earley-ls: there is no sample or ambiguous rule here')
      return
    end
    local buffer = is_open() and view.buffer or results.new_buffer('forest', 'earleyforest')
    view = { client = client, target = result.target, buffer = buffer }
    results.write(view.buffer, result.text or result.message)
    reveal(view.buffer)
  end)
end

--- Brings the split up to date, if it shows something from this document.
function M.follow(client_id, uri)
  if not is_open() or view.client.id ~= client_id or view.target.uri ~= uri then
    return
  end
  local asked_for = view
  request(view.client, view.target, function(result)
    if view ~= asked_for or not is_open() then
      return
    end
    view.target = result and result.target or view.target
    results.write(view.buffer, result and (result.text or result.message) or 'The sample or the witness is gone.')
  end)
end

return M
