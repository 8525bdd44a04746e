#include "server/render/table_pages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/ambiguity/conflicts/findings.h"
#include "engine/text/display.h"
#include "server/render/diagrams/rail_layout.h"
#include "server/render/table_drawing.h"

namespace earley::inline render {

namespace {

/// A first page has the grid of tables up to this size, and a picture of the states up to the next.
constexpr size_t kMostGridRows = 80;
constexpr size_t kMostStatesDrawn = 24;
/// A list of states or of symbols is cut after this many.
constexpr size_t kMostListed = 1'000;
constexpr size_t kMostSourcesListed = 40;
constexpr size_t kMostItemsPreviewed = 6;
constexpr size_t kMostPredictionsListed = 30;
constexpr size_t kMostStepsOfAWay = 30;
constexpr size_t kLongestItem = 400;

Phrase state_phrase(uint32_t state, std::string_view prefix = "state ") {
  return {fmt::format("{}{}", prefix, state), Look::Prose, link_to_state(state)};
}

Phrases table_heading(Phrase title, const Page& page) {
  Phrases heading{std::move(title)};
  page.append_shortcut(heading, "all tables", {PageAddress::View::Table});
  return heading;
}

void add_rest_row(Page::Grid& grid, size_t count, size_t shown) {
  if (count > shown) grid.push_back({{}, {{fmt::format("… {} more", count - shown), Look::Faint}}});
}

/// The terminals of a row that have the same moves.
struct AlikeCells {
  const std::vector<TableEntry>* entries;
  std::vector<SymbolId> symbols;
};

template <typename IsWanted>
std::vector<AlikeCells> alike_cells(const TableRow& row, IsWanted is_wanted) {
  std::vector<AlikeCells> groups;
  std::map<std::string, size_t> index_of;
  for (const TableRow::Cell& cell : row.cells) {
    if (!is_wanted(cell.entries)) continue;
    const auto [index, is_new] = index_of.try_emplace(cell.text(), groups.size());
    if (is_new) groups.push_back({&cell.entries});
    groups[index->second].symbols.push_back(cell.symbol);
  }
  return groups;
}

}  // namespace

Page::Grid action_grid(const TableReader& reader, const TableView& view) {
  const bool is_top_down = reader.tables().is_top_down();
  const Grammar& grammar = reader.tables().grammar();
  Page::Grid grid(1, {Phrases{{is_top_down ? "rule" : "state"}}});
  std::vector<uint32_t> column_of(grammar.symbol_count());
  for (const SymbolId symbol : view.columns) {
    column_of[symbol] = grid[0].size();
    grid[0].push_back({{reader.names()[symbol], grammar.is_terminal(symbol) ? Look::Token : Look::Rule}});
  }
  for (const TableRow& row : view.rows) {
    std::vector<Phrases>& cells = grid.emplace_back(view.columns.size() + 1);
    cells[0] = {is_top_down ? Phrase{row.name, Look::Rule} : state_phrase(row.number, "")};
    for (const TableRow::Cell& cell : row.cells) {
      std::vector<Phrases> entries;
      for (const TableEntry& entry : cell.entries) {
        Phrase phrase{entry.text(), cell.entries.size() > 1 ? Look::Conflict : Look::Code};
        if (entry.kind != TableEntry::Kind::Accept) {
          phrase.link = entry.leads_to_state() ? link_to_state(entry.target)
                                               : Link{.where = grammar.production(entry.target).where};
        }
        entries.push_back({std::move(phrase)});
      }
      append_list(cells[column_of[cell.symbol]], std::move(entries), "/", cell.entries.size());
    }
  }
  return grid;
}

TablePages::TablePages(const TableSource& source, std::span<const ExplainedConflict> explained)
    : source_(source), syntax_(source.language().syntax()), reader_(syntax_, source.tables()), explained_(explained) {
  if (const LrTables* const tables = reader_.lr_tables()) find_entrances(*tables);
}

void TablePages::find_entrances(const LrTables& tables) {
  const LrAutomaton& automaton = tables.automaton();
  entrances_.resize(automaton.state_count());
  std::vector<Graph::Edge> backwards;
  std::vector<uint32_t> queue;
  for (const SymbolId start : tables.starts()) queue.push_back(tables.start_state(start));
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint32_t state = queue[next];
    for (const LrAutomaton::Transition& step : automaton.transitions(state)) {
      if (tables.grammar().is_terminal(step.symbol) && !has_bit(tables.actions().shifts(state), step.symbol)) continue;
      backwards.emplace_back(step.target, state);
      if (entrances_[step.target].from != kNone) continue;
      entrances_[step.target] = {state, step.symbol};
      queue.push_back(step.target);
    }
  }
  sources_ = Graph(automaton.state_count(), backwards);
}

bool TablePages::has_state(uint32_t state) const {
  return state < entrances_.size() && reader_.lr_tables()->actions().is_live(state);
}

std::vector<RuleId> TablePages::rules_with_rows() const {
  const Grammar& grammar = source_.tables().grammar();
  std::set<RuleId> rules;
  for (const uint32_t row : reader_.all_rows()) {
    if (source_.tables().is_top_down()) {
      rules.insert(grammar.symbol(row).rule);
      continue;
    }
    for (const ItemId item : reader_.lr_tables()->automaton().kernel(row))
      rules.insert(reader_.rule_of(grammar.production_of(item)));
  }
  std::erase_if(rules, [&](RuleId rule) { return rule == kNone || syntax_.rules[rule].implicit; });
  return {rules.begin(), rules.end()};
}

Phrase TablePages::production_phrase(ProductionId id, std::string text) const {
  Phrase phrase{text.size() > kLongestItem ? excerpt(text, kLongestItem) : std::move(text), Look::Code};
  if (id != kNone) phrase.link = Link{.where = source_.tables().grammar().production(id).where};
  return phrase;
}

Phrase TablePages::rule_phrase(RuleId id) const {
  const Rule& rule = syntax_.rules[id];
  return {excerpt(rule.name), Look::Rule, Link{PageAddress{PageAddress::View::Table, id}, rule.where()}};
}

Phrases TablePages::terminal_list(const std::vector<SymbolId>& terminals) const {
  std::vector<std::string_view> names;
  for (const SymbolId terminal : terminals) names.emplace_back(reader_.names()[terminal]);
  return {{fmt::format("{}", fmt::join(names, " ")), Look::Code}};
}

Phrases TablePages::move_phrases(TableEntry entry) const {
  if (entry.kind == TableEntry::Kind::Accept) return {{"accept"}};
  if (entry.leads_to_state()) return {{"shift, and go to "}, state_phrase(entry.target)};
  return {{entry.kind == TableEntry::Kind::Reduce ? "reduce " : "expand "},
          production_phrase(entry.target, reader_.names().production(entry.target))};
}

void TablePages::add_conflict_list(Page& page) const {
  const ParserTables& tables = source_.tables();
  std::map<uint32_t, std::vector<SymbolId>> by_row;
  tables.for_each_conflict([&](const Conflict& conflict) {
    std::vector<SymbolId>& terminals = by_row[conflict.row];
    if (terminals.empty() || terminals.back() != conflict.terminal) terminals.push_back(conflict.terminal);
    return by_row.size() <= kMostListed;
  });
  if (by_row.empty()) return;
  Page::Grid grid;
  for (const auto& [row, terminals] : by_row) {
    if (grid.size() == kMostListed) break;
    const RuleId rule = tables.is_top_down() ? tables.grammar().symbol(row).rule : RuleId(kNone);
    std::vector<Phrases> names;
    for (const SymbolId terminal : terminals) names.push_back({{reader_.names()[terminal], Look::Token}});
    Phrases line{{"before "}};
    append_list(line, std::move(names), " ", kMostItemsPreviewed);
    grid.push_back({{tables.is_top_down() ? rule_phrase(rule) : state_phrase(row)}, line});
  }
  page.add_subheading(by_row.size() > kMostListed ? "The first conflicts" : "Conflicts");
  page.add_grid(grid, Page::GridKind::List);
}

void TablePages::add_small_table(const TableView& view, Page& page) const {
  page.add_grid(action_grid(reader_, view), Page::GridKind::Ruled);
  Page::Grid productions;
  for (const ProductionId id : source_.tables().grammar().productions()) {
    productions.push_back({{{std::to_string(id + 1)}}, {production_phrase(id, reader_.names().production(id))}});
  }
  page.add_subheading("Productions");
  page.add_grid(productions, Page::GridKind::List);
  if (source_.tables().is_top_down() || view.rows.size() > kMostStatesDrawn) return;
  page.add_subheading("States");
  page.add_drawing(state_drawing(reader_.names(), view), "The states");
}

void TablePages::write_first(Page& page) const {
  const std::vector<uint32_t> rows = reader_.all_rows();
  const bool is_top_down = source_.tables().is_top_down();
  page.begin_section({PageAddress::View::Table},
                     {{fmt::format("{} tables", title_of(source_.tables().kind())), Look::Strong}});
  Phrases line{
      {fmt::format("{}, in {}.", source_.tool().is_textbook() ? capitalised(source_.summary()) : source_.summary(),
                   counted(rows.size(), is_top_down ? "row" : "state"))}};
  if (!is_top_down) append(line, {{" The parser starts in "}, state_phrase(rows.front()), {"."}});
  page.add_paragraph(line);
  add_conflict_list(page);

  const std::optional<TableView> view = rows.size() <= kMostGridRows ? reader_.view(rows) : std::nullopt;
  if (view && view->columns.size() <= kMostGridColumns) add_small_table(*view, page);
  std::vector<Phrases> rules;
  for (const RuleId rule : rules_with_rows()) rules.push_back({rule_phrase(rule)});
  line.clear();
  append_list(line, std::move(rules), ", ", syntax_.rules.size());
  page.add_subheading("Rules");
  page.add_paragraph(line);
}

void TablePages::write_rule(RuleId rule, Page& page) const {
  Phrases heading = table_heading(
      {excerpt(syntax_.rules[rule].name), Look::Strong, Link{.where = syntax_.rules[rule].where()}}, page);
  page.append_shortcut(heading, "diagram", {.rule = rule});
  page.begin_section({PageAddress::View::Table, rule}, heading);

  const std::vector<uint32_t> rows = reader_.rows_of(rule);
  if (rows.empty()) return page.add_paragraph({{"The parser is never inside this rule."}});
  Page::Grid grid;
  for (const uint32_t number : std::span(rows).first(std::min(rows.size(), kMostListed))) {
    if (source_.tables().is_top_down()) {
      const TableRow row = reader_.row(number);
      if (rows.size() > 1) page.add_subheading(row.name);
      page.add_grid({{{{"FIRST"}}, {{fmt::format("{}", fmt::join(row.first, " ")), Look::Code}}},
                     {{{"FOLLOW"}}, {{fmt::format("{}", fmt::join(row.follow, " ")), Look::Code}}}},
                    Page::GridKind::List);
      add_conflicts(row, page);
      add_moves(row, page);
      continue;
    }
    Phrases name{state_phrase(number)};
    if (std::ranges::binary_search(reader_.lr_tables()->actions().states_in_conflict(), LrState(number))) {
      append(name, {{" "}, {"conflict", Look::Conflict}});
    }
    std::vector<TableRow::Item> items = reader_.kernel(number);
    std::erase_if(items, [&](const TableRow::Item& item) { return reader_.rule_of(item.production) != rule; });
    for (const TableRow::Item& item : std::span(items).first(std::min(items.size(), kMostItemsPreviewed))) {
      grid.push_back({std::exchange(name, {}), {production_phrase(item.production, item.text)}});
    }
    add_rest_row(grid, items.size(), kMostItemsPreviewed);
  }
  add_rest_row(grid, rows.size(), kMostListed);
  if (!grid.empty()) page.add_grid(grid, Page::GridKind::List);
}

void TablePages::add_way_in(uint32_t state, Page& page) const {
  if (entrances_[state].from == kNone) return page.add_paragraph({{"The parser starts here."}});
  std::vector<RailShape> way;
  uint32_t at = state;
  for (size_t step = 0;; ++step, at = entrances_[at].from) {
    way.push_back(RailShape::station({std::to_string(at), at == state ? Look::Strong : Look::Code, link_to_state(at)}));
    if (entrances_[at].from == kNone || step == kMostStepsOfAWay) break;
    const SymbolId symbol = entrances_[at].symbol;
    const Look look = source_.tables().grammar().is_terminal(symbol) ? Look::Token : Look::Rule;
    way.push_back(RailShape::station({excerpt(reader_.names()[symbol]), look}));
  }
  if (entrances_[at].from != kNone) way.push_back(RailShape::station({"…", Look::Faint}));
  std::ranges::reverse(way);
  page.add_drawing(lay_out_railroad(RailShape::sequence(std::move(way)), page.columns()), "A shortest way here");

  std::vector<Phrases> sources;
  for (const uint32_t source : sources_[state]) sources.push_back({state_phrase(source, "")});
  if (sources.size() < 2) return;
  Phrases line{{"Entered from states", Look::Faint}, {" "}};
  append_list(line, std::move(sources), ", ", kMostSourcesListed);
  page.add_paragraph(line);
}

void TablePages::add_items(const TableRow& row, Page& page) const {
  const size_t predictions = std::ranges::count(row.items, false, &TableRow::Item::is_kernel);
  Page::Grid grid;
  std::set<RuleId> predicted;
  for (const TableRow::Item& item : row.items) {
    if (item.is_kernel || predictions <= kMostPredictionsListed) {
      grid.push_back({{{item.is_kernel ? "" : "+", Look::Faint}}, {production_phrase(item.production, item.text)}});
    } else if (const RuleId rule = reader_.rule_of(item.production); rule != kNone && !syntax_.rules[rule].implicit) {
      predicted.insert(rule);
    }
  }
  if (!predicted.empty()) {
    std::vector<Phrases> rules;
    for (const RuleId rule : predicted) rules.push_back({rule_phrase(rule)});
    Phrases line{{fmt::format("{} at the start of ", counted(predictions, "item"))}};
    append_list(line, std::move(rules), ", ", kMostListed);
    grid.push_back({{{"+", Look::Faint}}, line});
  }
  page.add_subheading("Items");
  page.add_grid(grid, Page::GridKind::List);
}

void TablePages::add_conflicts(const TableRow& row, Page& page) const {
  for (const AlikeCells& cells : alike_cells(row, [](const auto& entries) { return entries.size() > 1; })) {
    Phrases line{{"Conflict", Look::Conflict}, {" before "}};
    append(line, terminal_list(cells.symbols));
    page.add_paragraph(line);

    const auto explained = std::ranges::find_if(explained_, [&](const ExplainedConflict& each) {
      return each.conflict.row == row.number && each.conflict.terminal == cells.symbols[0];
    });
    Page::Grid grid;
    for (const TableEntry& entry : *cells.entries)
      grid.push_back({{{grid.empty() ? "first choice" : "or"}}, move_phrases(entry)});
    if (explained != explained_.end()) {
      grid.push_back({{{"why"}}, prose_of(describe_cause(*explained, source_.tables().kind()))});
      for (const ExplainedConflict::Side& side : explained->sides) {
        const std::string example = !side.reading.empty() ? side.reading : side.example ? side.example->marked : "";
        if (!example.empty()) grid.push_back({{{"example"}}, {{example, Look::Code}}});
      }
    }
    page.add_grid(grid, Page::GridKind::List);
  }
}

void TablePages::add_moves(const TableRow& row, Page& page) const {
  const auto stays = [](const std::vector<TableEntry>& entries) {
    return entries.size() == 1 && !entries[0].leads_to_state();
  };
  Page::Grid grid;
  for (const AlikeCells& cells : alike_cells(row, stays)) {
    Phrases move = move_phrases(cells.entries->front());
    const Phrase verb{with_single_blanks(move[0].text)};
    move.erase(move.begin());
    if (!move.empty()) move.push_back({", "});
    move.push_back({"before "});
    append(move, terminal_list(cells.symbols));
    grid.push_back({{verb}, move});
  }
  for (const TableEntry::Kind kind : {TableEntry::Kind::Shift, TableEntry::Kind::GoTo}) {
    std::vector<Phrases> ways;
    for (const TableRow::Cell& cell : row.cells) {
      if (cell.entries.size() > 1 || cell.entries[0].kind != kind) continue;
      const uint32_t target = cell.entries[0].target;
      ways.push_back({{fmt::format("{} ▸ {}", reader_.names()[cell.symbol], target),
                       kind == TableEntry::Kind::Shift ? Look::Token : Look::Rule, link_to_state(target)}});
    }
    if (ways.empty()) continue;
    grid.push_back({{{kind == TableEntry::Kind::Shift ? "shift" : "go to"}}, {}});
    append_list(grid.back().back(), std::move(ways), ", ", row.cells.size());
  }
  if (grid.empty()) return;
  if (!source_.tables().is_top_down()) page.add_subheading("Moves");
  page.add_grid(grid, Page::GridKind::List);
}

void TablePages::add_settled(uint32_t state, Page& page) const {
  using Winner = SettledConflict::Winner;
  std::map<std::pair<ProductionId, Winner>, std::vector<SymbolId>> groups;
  const std::span<const SettledConflict> all = reader_.lr_tables()->actions().settled();
  for (auto each = std::ranges::lower_bound(all, LrState(state), {}, &SettledConflict::state);
       each != all.end() && each->state == state; ++each) {
    groups[{each->production, each->winner}].push_back(each->terminal);
  }
  if (groups.empty()) return;
  Page::Grid grid;
  for (const auto& [choice, terminals] : groups) {
    const auto [production, winner] = choice;
    Phrases line{{"before "}};
    append(line, terminal_list(terminals));
    append(line, {{winner == Winner::Reduction ? ", for " : ", over "},
                  production_phrase(production, reader_.names().production(production))});
    grid.push_back({{{winner == Winner::Shift ? "shift" : winner == Winner::Reduction ? "reduce" : "error"}}, line});
  }
  page.add_subheading("Settled by precedence");
  page.add_grid(grid, Page::GridKind::List);
}

void TablePages::write_state(uint32_t state, Page& page) const {
  const TableRow row = reader_.row(state);
  page.begin_section(*link_to_state(state).page, table_heading({"state " + row.name, Look::Strong}, page));
  add_way_in(state, page);
  add_items(row, page);
  add_conflicts(row, page);
  add_moves(row, page);
  add_settled(state, page);
}

}  // namespace earley::inline render
