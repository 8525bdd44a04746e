-- The explorer in a split: a sentence, the choices that tell its readings apart, and the readings that are left.
-- It follows its sample or rule through edits.
local Sentence = require('earley.sentence')
local results = require('earley.results')
local split = require('earley.split')

local M = {}

local HELP = '<CR> keep  x rule out  u undo  ]r next  R record  s select  q close'
local READINGS = 2
local CHOICES = 24

--- What the split shows, and where the reader has got to. `first` counts the readings before those on show.
local view
local buffer, sentence

local function is_open()
  return buffer ~= nil and vim.api.nvim_buf_is_loaded(buffer)
end

local function params_of(wanted)
  local params = { format = 'text', count = READINGS, choices = CHOICES }
  for _, key in ipairs({ 'target', 'decisions', 'selection', 'first' }) do
    params[key] = wanted[key]
  end
  return params
end

--- `list` is "choices" or "decisions". The text's first line is left out, so its lines count from 1 here.
local function under_cursor(list)
  local result = view.result or {}
  local index = result.lines and vim.fn.line('.') - result.lines[list] + 1
  return index and result[list][index], index
end

local function item_under_cursor()
  return under_cursor('choices') or under_cursor('decisions')
end

local function mark_words()
  if sentence:is_open() then
    local item = vim.api.nvim_get_current_buf() == buffer and item_under_cursor()
    sentence:mark('earleySelected', view.selection)
    sentence:mark('earleyPointed', item and item.choice.span)
  end
end

--- The cursor stays on the same choice of the list, though the decisions above it come and go.
local function draw(result)
  local window = split.reveal(buffer, { split = 'right' }, HELP)
  local row, last = vim.api.nvim_win_get_cursor(window)[1], view.result
  view.result = result
  if not result then
    results.write(buffer, 'The sample, or its grammar, is gone.')
  else
    results.write(buffer, (result.text:gsub('^[^\n]*\n', '')))
  end
  if result and result.lines and #result.choices > 0 then
    local place = last and last.lines and row - last.lines.choices or 0
    if place >= 0 and (not last or place < #(last.choices or {})) then
      vim.api.nvim_win_set_cursor(window, { result.lines.choices + math.min(place, #result.choices - 1), 0 })
    end
  end
  if sentence:is_open() then
    sentence:show(result and result.sentence or '', window)
  end
  mark_words()
end

local function refresh()
  local asked = view
  asked.requests = asked.requests + 1
  local request = asked.requests
  split.request(asked.client, 'earley/forest', params_of(asked), function(result)
    if view ~= asked or asked.requests ~= request or not is_open() then
      return
    end
    view.target = result and result.target or view.target
    local is_other_text = result and view.result and result.sentence ~= view.result.sentence
    local is_past_end = result and view.first >= (tonumber(result.remaining) or math.huge)
    if is_other_text and (#view.decisions > 0 or view.selection) then
      view.decisions, view.selection = {}, nil
      refresh()
    elseif is_past_end then
      view.first = tonumber(result.remaining) - 1
      refresh()
    else
      draw(result)
    end
  end)
end

local function decide(keep)
  local open = under_cursor('choices')
  local decision, index = under_cursor('decisions')
  if open then
    table.insert(view.decisions, { choice = open.choice, keep = keep })
  elseif decision then
    table.remove(view.decisions, index)
  end
  view.first = 0
end

local function record()
  split.request(
    view.client,
    'workspace/executeCommand',
    { command = 'earley.recordTree', arguments = { params_of(view) } },
    function() end
  )
end

local function go_to_alternative()
  split.go_to(view.client, item_under_cursor())
end

local function changing(alter, argument)
  return function()
    alter(argument)
    refresh()
  end
end

local function turn(step)
  view.first = math.max(0, view.first + step * vim.v.count1)
end

local function undo(count)
  view.decisions, view.first = vim.list_slice(view.decisions, 1, #view.decisions - (count or #view.decisions)), 0
end

local function select_words(is_wanted)
  local item = is_wanted and item_under_cursor()
  view.selection = item and item.choice.span or nil
end

local function create_buffers()
  buffer = results.new_buffer('forest', 'earleyforest')
  local own = Sentence.new(function(span)
    view.selection = span
    refresh()
  end)
  sentence = own
  local deselect = { 'Show the whole sentence', changing(select_words, false) }
  split.map(buffer, {
    ['<CR>'] = { 'Keep this choice, or take back this decision', changing(decide, true) },
    x = { 'Rule out this choice', changing(decide, false) },
    u = { 'Take back the last decision', changing(undo, 1) },
    U = { 'Take back all decisions', changing(undo) },
    [']r'] = { 'Next reading', changing(turn, 1) },
    ['[r'] = { 'Previous reading', changing(turn, -1) },
    s = { 'Show only what is about these words', changing(select_words, true) },
    ['<Esc>'] = deselect,
    R = { "Record the first reading on show as the sample's @tree", record },
    gd = { 'Go to this alternative', go_to_alternative },
  })
  split.map(own.buffer, { ['<Esc>'] = deselect, q = { 'Close the forest', ('<Cmd>bwipeout %d<CR>'):format(buffer) } })
  vim.api.nvim_create_autocmd('CursorMoved', { buffer = buffer, callback = mark_words })
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      if own:is_open() then
        vim.api.nvim_buf_delete(own.buffer, {})
      end
    end),
  })
  vim.api.nvim_set_hl(0, 'earleyPointed', { link = 'Search', default = true })
  vim.api.nvim_set_hl(0, 'earleySelected', { link = 'Underlined', default = true })
end

--- `target` comes from a lens, or is `{ uri, position }`.
function M.open(client, target)
  local source = vim.uri_to_bufnr(target.uri)
  local wanted = { client = client, source = source, target = target, decisions = {}, first = 0, requests = 0 }
  split.request(client, 'earley/forest', params_of(wanted), function(result)
    if not result then
      vim.notify('earley-ls: there is no sample or ambiguous rule here')
      return
    end
    if not is_open() then
      create_buffers()
    end
    view, wanted.target = wanted, result.target
    draw(result)
  end)
end

--- Brings the split up to date, if it shows something from this document.
function M.follow(client_id, uri)
  if is_open() and split.is_about(view, client_id, uri) then
    refresh()
  end
end

return M
