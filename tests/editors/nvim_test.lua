-- usage: nvim --clean --headless -l tests/editors/nvim_test.lua SERVER
-- Uses the plugin and the server in real Neovim, on a copy of the examples.
local TIMEOUT_MS = 30000

local root = vim.fn.fnamemodify(arg[0], ':p:h:h:h')
local server = vim.fn.fnamemodify(assert(arg[1], 'name the server'), ':p')
local folder = vim.fn.tempname() .. ' é'
vim.system({ 'cp', '-r', root .. '/examples', folder }):wait()
vim.fn.chdir(folder)

vim.o.swapfile = false
vim.opt.shortmess:append('WF')
vim.g.earley = { serverPath = server }
vim.opt.runtimepath:prepend(root)
vim.cmd.source(root .. '/plugin/earley.lua')

local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), ('%s, not %s'):format(vim.inspect(actual), vim.inspect(expected)))
end

--- Waits until what `read` returns holds `text`.
local function see(read, text)
  local seen
  local came = vim.wait(TIMEOUT_MS, function()
    seen = read()
    return seen:find(text, 1, true) ~= nil
  end, 20)
  assert(came, ('waited for %q in:\n%s'):format(text, seen))
end

local function joined(list, describe)
  return vim.iter(list):map(describe or tostring):join('\n')
end

local function text_of(bufnr)
  return joined(vim.api.nvim_buf_get_lines(bufnr or 0, 0, -1, false))
end

local function lenses()
  return joined(vim.lsp.codelens.get({ bufnr = 0 }), function(entry)
    return ('%d: %s'):format(entry.lens.range.start.line + 1, entry.lens.command.title)
  end)
end

local function diagnostics()
  return joined(vim.diagnostic.get(0), function(diagnostic)
    return ('%d:%d %s'):format(diagnostic.lnum + 1, diagnostic.col + 1, diagnostic.code)
  end)
end

--- What reads the split of that name.
local function split(name)
  return function()
    local bufnr = vim.fn.bufnr('earley://' .. name)
    return vim.fn.bufwinid(bufnr) == -1 and '' or text_of(bufnr)
  end
end

local forest = split('forest')

--- Presses keys in a split, with the cursor on `text` if that is given.
local function press(name, keys, text)
  vim.api.nvim_set_current_win(vim.fn.bufwinid(vim.fn.bufnr('earley://' .. name)))
  if text then
    vim.fn.cursor(1, 1)
    assert(vim.fn.search('\\V' .. text, 'c') > 0, text)
    vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
  end
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

local function marked_words(group)
  local bufnr = vim.fn.bufnr('earley://sentence')
  local mark = vim.api.nvim_buf_get_extmarks(bufnr, vim.api.nvim_create_namespace(group), 0, -1, { details = true })[1]
  return vim.api.nvim_buf_get_text(bufnr, mark[2], mark[3], mark[4].end_row, mark[4].end_col, {})[1]
end

local function status()
  return require('earley').status()
end

local function messages()
  return joined(notices)
end

local function hover(line, column)
  vim.cmd.fclose()
  vim.fn.cursor(line, column)
  vim.lsp.buf.hover()
  return function()
    local window = vim.b.lsp_floating_preview
    return window and vim.api.nvim_win_is_valid(window) and text_of(vim.api.nvim_win_get_buf(window)) or ''
  end
end

local function health()
  vim.cmd('silent checkhealth earley')
  see(text_of, 'earley-ls ~')
  local report = text_of()
  vim.cmd.bwipeout()
  return report
end

local function open(name, lines)
  if lines then
    vim.fn.writefile(lines, name)
  end
  vim.cmd.edit(name)
  see(status, ' · ')
end

local function set_line(line, text)
  vim.api.nvim_buf_set_lines(0, line - 1, line, false, { text })
end

local function apply_action(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(title) ~= nil
    end,
  })
end

local function stop_clients()
  for _, client in ipairs(vim.lsp.get_clients()) do
    client:stop()
  end
  assert(vim.wait(TIMEOUT_MS, function()
    return #vim.lsp.get_clients() == 0
  end))
end

local SUMS = {
  '// @sample 1 + 2 + 3',
  'start: sum',
  'sum: sum "+" term | term',
  'term: /[0-9]+/',
  '%ignore " "',
}

local passed, failed = 0, 0
local function test(name, body)
  local ok, problem = pcall(body)
  passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
  io.stdout:write(ok and ('ok %s\n'):format(name) or ('FAILED %s\n%s\n'):format(name, problem))
  vim.cmd('silent %bwipeout!')
end

test('a lens, a hover, an edit, a save and the warning', function()
  open('sums.g', SUMS)
  see(lenses, '1: 1 parse')
  see(status, 'unambiguous')
  see(hover(3, 1), 'eft-recursive')

  set_line(3, 'sum: sum "+" sum | term')
  see(lenses, '1: 2 parses')
  see(diagnostics, 'ambiguous-sample')
  see(hover(1, 5), '1 + (2 + 3)')

  vim.cmd('silent write')
  see(diagnostics, '3:1 ambiguous-rule')
  see(lenses, '3: ambiguous')
end)

test('a rejection is marked at its character, after wide ones', function()
  open('wide.g', { '# @sample 😀 é é', 'S -> "😀" "é"' })
  see(diagnostics, '1:19 rejected-sample')
end)

test('each example has its file type, notation and comments', function()
  for name, expected in pairs({
    ['arithmetic.g'] = { 'grammar', 'lark · ambiguous', '// %s' },
    ['textbook.g'] = { 'grammar', 'bnf · unambiguous', '// %s' },
    ['calculator.y'] = { 'yacc', 'yacc · resolved', '// %s' },
    ['dangling-else.bnf'] = { 'bnf', 'bnf · ambiguous', '# %s' },
    ['english.cfg'] = { 'bnf', 'bnf · ambiguous', '# %s' },
    ['Json.g4'] = { 'antlr4', 'antlr · unambiguous', '// %s' },
  }) do
    open(name)
    same({ vim.bo.filetype, vim.bo.commentstring }, { expected[1], expected[3] })
    see(status, expected[2])
    see(lenses, '1 parse')
  end
  vim.fn.writefile({ '[metadata]', 'name = a -> b' }, 'tool.cfg')
  vim.cmd.edit('tool.cfg')
  same(vim.bo.filetype, 'cfg')
end)

test('a lens opens the forest in a split, which follows edits', function()
  open('arithmetic.g')
  see(lenses, '14: ambiguous')
  vim.fn.cursor(9, 1)
  vim.lsp.codelens.run()
  see(forest, '(1 + 2) * 3')
  set_line(9, '// @sample 1 + 2 * 3 * 4')
  see(forest, '5 parses')

  see(lenses, '14: ambiguous')
  vim.fn.cursor(14, 1)
  vim.cmd.Earley('forest')
  see(forest, 'from expr')
end)

test('choices lead to one tree, which is recorded', function()
  open('choices.bnf', { '# @sample é + b + c + d', "E ::= E '+' E | é | b | c | d" })
  local grammar = vim.api.nvim_get_current_buf()
  vim.fn.cursor(1, 5)
  vim.cmd.Earley('forest')
  see(forest, '2  [E b + c]')
  same(split('sentence')(), 'é + b + c + d')

  press('forest', 'x', '[E b + c]')
  same(marked_words('earleyPointed'), 'b + c')
  see(forest, '3 of 5 parses')
  press('forest', 'u]r')
  see(forest, '\n3. ')

  press('sentence', 'v8l<CR>', 'b')
  see(function()
    return forest():find('[E é + b]', 1, true) and '' or 'only the selection'
  end, 'only')
  same(marked_words('earleySelected'), 'b + c + d')
  press('forest', '<CR><Esc>', '[E b + c]')
  see(forest, '1  [E é + b + c]')
  press('forest', '<CR>', '[E é + b + c]')
  see(forest, '1 of 5 parses')
  press('forest', 'R')
  see(function()
    return text_of(grammar)
  end, '# @tree [E [E [E é] + [E [E b] + [E c]]] + [E d]]')

  press('forest', 'q')
  assert(vim.wait(TIMEOUT_MS, function()
    return #vim.api.nvim_list_wins() == 1
  end))
end)

test('a diagram follows the cursor and its links, and the tables have states', function()
  local pages = split('diagrams')
  local function heading()
    return '<' .. pages():match('^%S*') .. '>'
  end
  open('drawn.y', { '%%', "list: list ',' item | item;", "item: 'a' | '(' list ')';" })
  vim.fn.cursor(2, 1)
  vim.cmd.Earley('diagram')
  see(heading, '<list>')
  vim.fn.cursor(3, 1)
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
  see(heading, '<item>')
  press('diagrams', '<CR>', 'list')
  see(heading, '<list>')
  press('diagrams', '<BS>')
  see(heading, '<item>')
  vim.cmd.wincmd('p')
  vim.cmd.Earley('table')
  see(function()
    return pages():lower()
  end, 'state')
end)

test("a warning's lines stay aligned in its float", function()
  open('lines.bnf', { "E ::= E '+' E | n" })
  see(diagnostics, 'ambiguous-rule')
  local float = text_of((vim.diagnostic.open_float({ scope = 'buffer' })))
  same(#float:match('\n( +reads as +)%S'), #float:match('\n( +and as +)%S'))
  vim.cmd.fclose()
end)

test('the workbench opens a chart, a comparison, the normal form and sentences', function()
  open('sums.g', SUMS)
  local grammar = vim.api.nvim_get_current_buf()
  set_line(4, 'term: /[0-9]+/ | "x"')
  for name, text in pairs({
    chart = 'Set 5, after `3`',
    compare = 'Only the edited text accepts:\n  x',
    cnf = 'start -> sum ',
    generate = 'Random sentences',
  }) do
    vim.api.nvim_set_current_buf(grammar)
    vim.fn.cursor(1, 5)
    vim.cmd.Earley(name)
    see(text_of, text)
    same({ vim.bo.buftype, vim.bo.modifiable }, { 'nofile', false })
    vim.cmd.bwipeout()
  end
  vim.api.nvim_set_current_buf(grammar)
  vim.fn.cursor(5, 1)
  vim.cmd.Earley('chart')
  see(messages, 'There is no sample here.')
end)

test("the tool's reading comes first, and its conflicts are in the status", function()
  open('sums.y', { '// @sample n + n + n', '%expect 1', '%%', "e: e '+' e | 'n';" })
  see(status, 'bison builds it, with 1 shift/reduce conflict')
  see(lenses, 'n + (n + n) ← bison | (n + n) + n')
  see(lenses, '1 shift/reduce conflict, expected')
  vim.fn.cursor(1, 5)
  vim.cmd.Earley('forest')
  see(forest, '1. n + (n + n)    chosen by')
  set_line(2, '%expect 2')
  see(diagnostics, 'tool-error')
  see(status, 'bison refuses it')
end)

test('@parser is highlighted', function()
  vim.cmd.syntax('on')
  open('tagged.bnf', { '# @parser ll1', 'S -> a' })
  same(vim.fn.synIDattr(vim.fn.synID(1, 4, 1), 'name'), 'grammarTag')
end)

test('an old revision is not blamed for its imports', function()
  vim.cmd.edit('fugitive:///repository/.git//0/main.lark')
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { '%import .words.WORD', 'start: WORD' })
  vim.bo.filetype = 'lark'
  see(diagnostics, 'import')
  same(vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }), {})
end)

test('imports are found in importFolders', function()
  stop_clients()
  vim.g.earley = { serverPath = server, importFolders = { 'lib' } }
  vim.fn.mkdir('lib')
  vim.fn.writefile({ 'lexer grammar L;', "A: 'a';" }, 'lib/L.g4')
  open('P.g4', { 'parser grammar P;', 'options { tokenVocab = L; }', '// @sample a', 's: A EOF;' })
  see(lenses, '1 parse')
end)

test('definition, references and rename', function()
  open('sums.g', SUMS)
  vim.fn.cursor(2, 8)
  vim.lsp.buf.definition()
  see(function()
    return 'line ' .. vim.fn.line('.')
  end, 'line 3')

  local found = ''
  vim.lsp.buf.references(nil, {
    on_list = function(list)
      found = #list.items .. ' places'
    end,
  })
  see(function()
    return found
  end, '3 places')

  vim.lsp.buf.rename('total')
  see(text_of, 'start: total\ntotal: total "+" term')
end)

test('a quick fix, and formatting', function()
  open('typo.g', { 'start:   sum // stays', 'sum: sum "+" trem | term', 'term: /[0-9]+/' })
  see(diagnostics, '2:14 undefined-symbol')
  vim.fn.cursor(2, 14)
  apply_action('term')
  see(text_of, '"+" term')
  vim.lsp.buf.format({ timeout_ms = TIMEOUT_MS })
  see(text_of, 'start: sum')
  see(text_of, '// stays')
end)

test('inlay hints, semantic tokens and folds', function()
  open('textbook.g')
  see(function()
    return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 and 'hints' or ''
  end, 'hints')
  see(function()
    return vim.inspect(vim.lsp.semantic_tokens.get_at_pos(0, 9, 0))
  end, 'type =')
  vim.wo[0][0].foldexpr, vim.wo[0][0].foldmethod = 'v:lua.vim.lsp.foldexpr()', 'expr'
  see(function()
    return vim.lsp.foldexpr(2)
  end, '1')
end)

test('with no budget the verdict waits for :Earley search', function()
  stop_clients()
  vim.g.earley = { serverPath = server, budget = 0 }
  open('dangling-else.bnf')
  see(status, 'unknown')
  vim.cmd.Earley({ args = { 'search', '1' } })
  see(diagnostics, 'ambiguous-rule')
end)

test('a daemon serves this editor again after it has left', function()
  stop_clients()
  local socket = folder .. '/earley.sock'
  vim.g.earley = { socket = socket, serverPath = 'not-used' }
  see(health, 'no daemon listens')
  local daemon = vim.system({ server, '--listen', socket })
  local ok, problem = pcall(function()
    see(health, 'OK a daemon listens')
    for _, name in ipairs({ 'arithmetic.g', 'dangling-else.bnf' }) do
      open(name)
      see(diagnostics, 'ambiguous-rule')
      stop_clients()
    end
  end)
  daemon:kill('sigterm')
  assert(ok, problem)
end)

test('a missing server is reported', function()
  stop_clients()
  vim.g.earley = { serverPath = folder .. '/missing', bugdet = 1 }
  vim.cmd.edit('arithmetic.g')
  see(messages, 'missing, which is not an executable')
  see(health, 'ERROR serverPath is')
  see(health, 'bugdet is not an option')
  vim.g.earley = { serverPath = server }
  see(health, 'OK ' .. server)
end)

test('the help tags are up to date', function()
  vim.system({ 'cp', '-r', root .. '/editors/nvim/doc', 'doc' }):wait()
  vim.cmd.helptags('doc')
  same(vim.fn.readfile(root .. '/editors/nvim/doc/tags'), vim.fn.readfile('doc/tags'))
end)

io.stdout:write(('nvim: %d passed, %d failed\n'):format(passed, failed))
vim.cmd.cquit({ count = failed == 0 and 0 or 1, bang = true })
