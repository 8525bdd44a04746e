-- What the splits beside a grammar share.
local M = {}

local WINDOW_OPTIONS = { wrap = false, number = false, relativenumber = false, spell = false, list = false }

--- Shows the buffer, and leaves the cursor where it is. `keys` is the line of help above it.
function M.reveal(buffer, place, keys)
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    window = vim.api.nvim_open_win(buffer, false, place)
    for option, value in pairs(WINDOW_OPTIONS) do
      vim.wo[window][0][option] = value
    end
    vim.wo[window][0].winbar = keys and '%#Comment#' .. keys .. '%<' or ''
  end
  return window
end

--- `keys` maps each key to its description and its action.
function M.map(buffer, keys)
  for key, mapping in pairs(keys) do
    vim.keymap.set('n', key, mapping[2], { buffer = buffer, nowait = true, desc = mapping[1] })
  end
end

--- A failure is shown, unless an edit has only overtaken the request: its status then brings another.
function M.request(client, method, params, on_result)
  client:request(method, params, function(error, result)
    if not error then
      on_result(result)
    elseif error.code ~= vim.lsp.protocol.ErrorCodes.ContentModified then
      vim.notify('earley-ls: ' .. error.message, vim.log.levels.WARN)
    end
  end)
end

--- Whether a status is about the grammar in `view.source`. If that has a new name, `view.target` gets it too.
function M.is_about(view, client_id, uri)
  if vim.api.nvim_buf_is_valid(view.source) and vim.uri_from_bufnr(view.source) == uri then
    view.client, view.target.uri = vim.lsp.get_client_by_id(client_id), uri
  end
  return view.client.id == client_id and view.target.uri == uri
end

--- Goes to an item's place in the grammar, if it has one, in a window that shows the file already if there is one.
function M.go_to(client, item)
  local location = item and item.location
  if not location then
    return
  end
  local window = vim.fn.bufwinid(vim.uri_to_bufnr(location.uri))
  vim.api.nvim_set_current_win(window ~= -1 and window or vim.fn.win_getid(vim.fn.winnr('#')))
  vim.lsp.util.show_document(location, client.offset_encoding, { focus = true })
end

return M
