-- The whole sentence, wrapped, in a window above the explorer. Spans count its code points.
local results = require('earley.results')
local split = require('earley.split')

local Sentence = {}
Sentence.__index = Sentence

local MOST_OF_SCREEN = 1 / 4

--- `on_select` gets the span that the user has selected.
function Sentence.new(on_select)
  local self = setmetatable({ buffer = results.new_buffer('sentence', ''), text = '' }, Sentence)
  vim.keymap.set('x', '<CR>', function()
    local region = vim.fn.getregionpos(vim.fn.getpos('v'), vim.fn.getpos('.'), { type = vim.fn.mode() })
    vim.cmd.normal({ vim.keycode('<Esc>'), bang = true })
    on_select({ self:characters_before(region[1][1], -1), self:characters_before(region[#region][2], 0) })
  end, { buffer = self.buffer, desc = 'Show only what is about these words' })
  return self
end

--- `position` is as from getpos(), and `bytes` is added to its column.
function Sentence:characters_before(position, bytes)
  local offset = vim.api.nvim_buf_get_offset(self.buffer, position[2] - 1) + math.max(0, position[3] + bytes)
  return vim.str_utfindex(self.text, 'utf-32', offset, false)
end

--- A row and a byte column, from 0.
function Sentence:place_of(character)
  local before = self.text:sub(1, vim.str_byteindex(self.text, 'utf-32', character, false))
  local last_break = before:reverse():find('\n', 1, true)
  return select(2, before:gsub('\n', '')), last_break and last_break - 1 or #before
end

function Sentence:is_open()
  return vim.api.nvim_buf_is_loaded(self.buffer)
end

function Sentence:show(text, below)
  self.text = text
  results.write_lines(self.buffer, vim.split(text, '\n'))
  local window = split.reveal(self.buffer, { split = 'above', win = below, height = 1 })
  vim.wo[window][0].wrap, vim.wo[window][0].linebreak, vim.wo[window][0].smoothscroll = true, true, true
  local most = math.max(1, math.floor(vim.o.lines * MOST_OF_SCREEN))
  vim.api.nvim_win_set_height(window, math.min(most, vim.api.nvim_win_text_height(window, { max_height = most }).all))
end

--- Each highlight group marks one span at most.
function Sentence:mark(group, span)
  local namespace = vim.api.nvim_create_namespace(group)
  vim.api.nvim_buf_clear_namespace(self.buffer, namespace, 0, -1)
  if not span then
    return
  end
  local row, column = self:place_of(span[1])
  local end_row, end_column = self:place_of(span[2])
  vim.api.nvim_buf_set_extmark(
    self.buffer,
    namespace,
    row,
    column,
    { end_row = end_row, end_col = end_column, hl_group = group }
  )
  local window = vim.fn.bufwinid(self.buffer)
  if window ~= -1 and window ~= vim.api.nvim_get_current_win() then
    vim.api.nvim_win_set_cursor(window, { row + 1, column })
  end
end

return Sentence
