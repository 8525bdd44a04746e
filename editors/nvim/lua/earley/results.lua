-- Read-only buffers for what the server produces. They are no files: `:write NAME` saves a copy.
local M = {}

local count = 0

function M.new_buffer(name, filetype)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'earley://' .. name)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].filetype = filetype
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = buffer, desc = 'Close this result' })
  return buffer
end

function M.write_lines(buffer, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

function M.write(buffer, text)
  M.write_lines(buffer, vim.split((text:gsub('\n$', '')), '\n'))
end

--- `shown` is the parameters of earley/showText.
function M.show(shown)
  count = count + 1
  local filetype = vim.filetype.match({ filename = shown.name }) or 'text'
  local buffer = M.new_buffer(('%d/%s'):format(count, shown.name), filetype)
  M.write(buffer, shown.text)
  vim.api.nvim_open_win(buffer, true, { split = 'below' })
  vim.fn.cursor(shown.line + 1, 1)
end

return M
