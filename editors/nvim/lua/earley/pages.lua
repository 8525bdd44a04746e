-- A split for the pages that the server draws: railroad diagrams, and the parser's states and tables.
-- It follows the cursor from rule to rule, and its links lead to other pages.
local results = require('earley.results')
local split = require('earley.split')

local M = {}

local HELP = '<CR> follow  <Tab> next link  <BS> back  gd definition  q close'
local GROUPS = {
  heading = 'Title',
  rule = 'Function',
  token = 'Constant',
  literal = 'String',
  faint = 'NonText',
  first = 'DiagnosticInfo',
  second = 'DiagnosticWarn',
  conflict = 'DiagnosticError',
}
local namespace = vim.api.nvim_create_namespace('earley.pages')

--- `followed` is the title of the page for where the cursor was last.
local view
local buffer

local function is_open()
  return buffer ~= nil and vim.api.nvim_buf_is_loaded(buffer)
end

local function column_of(position)
  local line = vim.api.nvim_buf_get_lines(buffer, position.line, position.line + 1, false)[1] or ''
  return vim.str_byteindex(line, view.client.offset_encoding, position.character, false)
end

local function draw(page)
  local is_new = not view.page or view.page.title ~= page.title
  view.page, view.target = page, page.target
  results.write(buffer, page.content)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(page.marks or {}) do
    local start, finish = mark.range.start, mark.range['end']
    local extent = { end_row = finish.line, end_col = column_of(finish), hl_group = GROUPS[mark.kind], strict = false }
    vim.api.nvim_buf_set_extmark(buffer, namespace, start.line, column_of(start), extent)
  end
  if is_new then
    vim.api.nvim_win_set_cursor(split.reveal(buffer, { split = 'right' }, HELP), { 1, 0 })
  end
end

--- Of the requests for one purpose, only the last counts.
local function ask(purpose, target, on_page)
  local asked, window = view, vim.fn.bufwinid(buffer)
  local request = {}
  asked.requests[purpose] = request
  local columns = window ~= -1 and vim.api.nvim_win_get_width(window) or nil
  split.request(asked.client, 'earley/picture', { target = target, format = 'text', columns = columns }, function(page)
    if view == asked and asked.requests[purpose] == request and is_open() then
      on_page(page)
    end
  end)
end

local function refresh()
  local target = view.target
  ask('refresh', target, function(page)
    if view.target ~= target then
      return
    elseif page then
      draw(page)
    else
      view.page = nil
      results.write(buffer, 'This rule is gone. Put the cursor in another one.')
    end
  end)
end

--- With `otherwise`, that is called if the cursor is in no rule.
local function show_page_at(position, otherwise)
  ask('follow', { uri = view.target.uri, view = view.target.view, position = position }, function(page)
    if page and page.title ~= view.followed then
      view.followed = page.title
      draw(page)
    elseif otherwise then
      otherwise()
    end
  end)
end

local function links()
  return view.page and view.page.links or {}
end

local function link_under_cursor()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  return vim.iter(links()):find(function(link)
    local range = link.range
    return range.start.line == row - 1 and column_of(range.start) <= column and column < column_of(range['end'])
  end)
end

local function go_to_definition()
  split.go_to(view.client, link_under_cursor())
end

local function follow_link()
  local link = link_under_cursor()
  if not (link and link.target) then
    return go_to_definition()
  end
  table.insert(view.earlier, view.target)
  view.target = link.target
  refresh()
end

local function go_back()
  view.target = table.remove(view.earlier) or view.target
  refresh()
end

local function next_link()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local places = vim.tbl_map(function(link)
    return { link.range.start.line + 1, column_of(link.range.start) }
  end, links())
  local function is_before(one, other)
    return one[1] < other[1] or (one[1] == other[1] and one[2] < other[2])
  end
  table.sort(places, is_before)
  local place = vim.iter(places):find(function(each)
    return is_before({ row, column }, each)
  end)
  vim.api.nvim_win_set_cursor(0, place or places[1] or { row, column })
end

local function on_cursor_moved(event)
  if not is_open() then
    return true
  end
  if event.buf == view.source then
    show_page_at(vim.lsp.util.make_position_params(0, view.client.offset_encoding).position)
  end
end

--- `kind` is "diagram" or "table", and `place` is `{ uri, position }`.
function M.open(client, kind, place)
  if not is_open() then
    buffer = results.new_buffer('diagrams', '')
    split.map(buffer, {
      ['<CR>'] = { 'Follow this link', follow_link },
      ['<Tab>'] = { 'Go to the next link', next_link },
      ['<BS>'] = { 'Go back', go_back },
      gd = { 'Go to its place in the grammar', go_to_definition },
    })
    local group = vim.api.nvim_create_augroup('earley.pages', {})
    vim.api.nvim_create_autocmd('CursorMoved', { group = group, callback = on_cursor_moved })
  end
  split.reveal(buffer, { split = 'right' }, HELP)
  local target = { uri = place.uri, view = kind }
  view = { client = client, source = vim.uri_to_bufnr(place.uri), target = target, earlier = {}, requests = {} }
  show_page_at(place.position, refresh)
end

--- Brings the split up to date, if it shows something from this document.
function M.follow(client_id, uri)
  if is_open() and split.is_about(view, client_id, uri) then
    refresh()
  end
end

return M
