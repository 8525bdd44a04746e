#include "server/render/table_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>

#include "engine/frontend/wording.h"
#include "engine/grammar/ll/tables.h"
#include "engine/grammar/lr/tables.h"
#include "engine/text/display.h"

namespace earley::inline render {

namespace {

/// A parser that goes round for ever is shown going round this often.
constexpr size_t kMostStepsInALoop = 6;

/// So that a very long alternative, which every one of its states spells, counts for what it takes.
constexpr size_t kItemBytesInAnEntry = 200;

}  // namespace

TableNames::TableNames(const Syntax& syntax, const Grammar& grammar)
    : grammar_(grammar), names_(grammar.symbol_count()) {
  // A group or repetition has no name, so it goes by its spelling. Further ones of that spelling get primes.
  std::map<std::string, size_t> uses;
  for (SymbolId id = 0; id < grammar.symbol_count(); ++id) {
    const Symbol& symbol = grammar.symbol(id);
    names_[id] = id == kEndOfInput ? "$" : printable(symbol.name);
    if (!symbol.is_helper() || symbol.expression == nullptr || grammar.productions_of(id).size() == 0) continue;
    names_[id] = fmt::format("⟨{}⟩", spelling_at(syntax, symbol.expression->where));
    const size_t earlier = uses[names_[id]]++;
    if (earlier > 0) names_[id] += earlier == 1 ? "′" : std::to_string(earlier + 1);
  }
}

std::string TableNames::production(ProductionId id, size_t dot) const {
  std::vector<std::string_view> words;
  for (const SymbolId symbol : grammar_.rhs(id)) words.emplace_back(names_[symbol]);
  if (dot <= words.size()) words.insert(words.begin() + static_cast<ptrdiff_t>(dot), "•");
  if (words.empty()) words.emplace_back("ε");
  return fmt::format("{} → {}", names_[grammar_.production(id).lhs], fmt::join(words, " "));
}

std::vector<std::string> TableNames::terminals(ConstBits bits) const {
  std::vector<std::string> names;
  for_each_bit(bits, [&](SymbolId terminal) { names.push_back(names_[terminal]); });
  if (has_bit(bits, kEndOfInput)) std::rotate(names.begin(), names.begin() + 1, names.end());
  return names;
}

std::string TableEntry::text() const {
  switch (kind) {
    case Kind::Shift: return fmt::format("s{}", target);
    case Kind::GoTo: return std::to_string(target);
    case Kind::Reduce: return fmt::format("r{}", target + 1);
    case Kind::Expand: return std::to_string(target + 1);
    case Kind::Accept: break;
  }
  return "acc";
}

std::string TableRow::Cell::text() const {
  std::string text;
  for (const TableEntry& entry : entries) text += (text.empty() ? "" : "/") + entry.text();
  return text;
}

bool TableRow::has_conflict() const {
  return std::ranges::any_of(cells, [](const Cell& cell) { return cell.entries.size() > 1; });
}

std::string TableRow::state_title() const {
  return fmt::format("state {}{}{}{}", name, after.empty() ? "" : ", after ", after,
                     has_conflict() ? " (conflict)" : "");
}

const LrTables* TableReader::lr_tables() const {
  return tables_.is_top_down() ? nullptr : &static_cast<const LrTables&>(tables_);
}

std::vector<uint32_t> TableReader::all_rows() const {
  const LrTables* const tables = lr_tables();
  if (tables == nullptr) {
    const std::span<const SymbolId> rows = static_cast<const LlTables&>(tables_).rows();
    return {rows.begin(), rows.end()};
  }
  std::vector<uint32_t> states;
  for (const LrState state : tables->automaton().states()) {
    if (tables->actions().is_live(state)) states.push_back(state);
  }
  return states;
}

RuleId TableReader::rule_of(ProductionId production) const {
  const Grammar& grammar = tables_.grammar();
  return production == kNone ? RuleId(kNone) : grammar.symbol(grammar.production(production).lhs).rule;
}

std::vector<uint32_t> TableReader::rows_of(RuleId rule) const {
  const Grammar& grammar = tables_.grammar();
  const auto is_in_rule = [&](uint32_t row) {
    if (tables_.is_top_down()) return grammar.symbol(row).rule == rule;
    return std::ranges::any_of(lr_tables()->automaton().kernel(row),
                               [&](ItemId item) { return rule_of(grammar.production_of(item)) == rule; });
  };
  std::vector<uint32_t> rows = all_rows();
  std::erase_if(rows, std::not_fn(is_in_rule));
  return rows;
}

TableRow::Item TableReader::item(uint32_t state, ItemId id) const {
  const Grammar& grammar = tables_.grammar();
  const LrAutomaton& automaton = lr_tables()->automaton();
  const ProductionId production = grammar.production_of(id);
  TableRow::Item item{names_.production(production, grammar.dot_of(id)), production, grammar.dot_of(id) > 0};
  if (grammar.after_dot(id) != kNone || tables_.kind() == ParserKind::Lr0) return item;
  for (const uint32_t reduction : automaton.reductions(state)) {
    if (automaton.production(reduction) != production) continue;
    item.look_ahead = fmt::format("[{}]", fmt::join(names_.terminals(automaton.look_ahead(reduction)), " "));
  }
  return item;
}

std::vector<TableRow::Item> TableReader::kernel(uint32_t state) const {
  const LrTables& tables = *lr_tables();
  std::vector<TableRow::Item> items;
  for (const SymbolId start : tables.starts()) {
    const LrState first = tables.start_state(start);
    if (state == first) items.push_back({fmt::format("{0}′ → • {0}", names_[start])});
    if (state == tables.automaton().go(first, start)) items.push_back({fmt::format("{0}′ → {0} •", names_[start])});
  }
  for (const ItemId id : tables.automaton().kernel(state)) items.push_back(item(state, id));
  return items;
}

void TableReader::add_moves(TableRow& row) const {
  using Kind = TableEntry::Kind;
  const auto entry_of = [&](Move move, SymbolId terminal) -> TableEntry {
    if (tables_.is_top_down()) return {Kind::Expand, move.production};
    if (move.kind == Move::Kind::Read) return {Kind::Shift, lr_tables()->automaton().go(row.number, terminal)};
    return {move.kind == Move::Kind::Apply ? Kind::Reduce : Kind::Accept, move.production};
  };
  const uint32_t terminals = tables_.grammar().terminal_count();
  std::vector<Move> moves;
  for (uint32_t column = 1; column <= terminals; ++column) {
    const SymbolId terminal = column % terminals;
    tables_.find_moves(row.number, terminal, moves);
    if (!moves.empty()) row.cells.push_back({terminal});
    for (const Move move : moves) row.cells.back().entries.push_back(entry_of(move, terminal));
  }
}

TableRow TableReader::row(uint32_t number) const {
  TableRow row{number};
  add_moves(row);
  if (tables_.is_top_down()) {
    const auto& tables = static_cast<const LlTables&>(tables_);
    row.name = names_[number];
    row.first = names_.terminals(tables.first(number));
    row.follow = names_.terminals(tables.follow(number));
    if (tables.is_nullable(number)) row.first.emplace_back("ε");
    return row;
  }

  const Grammar& grammar = tables_.grammar();
  const LrAutomaton& automaton = lr_tables()->automaton();
  row.name = std::to_string(number);
  row.items = kernel(number);
  for (const SymbolId start : tables_.starts()) {
    if (number == automaton.go(lr_tables()->start_state(start), start)) row.after = names_[start];
  }
  if (const auto items = automaton.kernel(number); !items.empty()) row.after = names_[grammar.after_dot(items[0] - 1)];
  for (const LrAutomaton::Transition& step : automaton.gotos(number)) {
    row.cells.push_back({step.symbol, {{TableEntry::Kind::GoTo, step.target}}});
    for (const ProductionId id : grammar.productions_of(step.symbol)) {
      const ItemId first = grammar.production(id).first_item;
      const SymbolId next = grammar.after_dot(first);
      if (next == kNone || automaton.find(number, next) != nullptr) row.items.push_back(item(number, first));
    }
  }
  return row;
}

std::optional<TableView> TableReader::view(std::span<const uint32_t> rows, size_t most_entries) const {
  const Grammar& grammar = tables_.grammar();
  TableView view;
  std::vector<bool> has_cell(grammar.symbol_count());
  size_t entries = 0;
  for (const uint32_t number : rows) {
    const TableRow& added = view.rows.emplace_back(row(number));
    for (const TableRow::Item& item : added.items) entries += 1 + item.text.size() / kItemBytesInAnEntry;
    for (const TableRow::Cell& cell : added.cells) has_cell[cell.symbol] = true;
    if ((entries += added.cells.size()) > most_entries) return std::nullopt;
  }
  for (uint32_t column = 1; column <= grammar.terminal_count(); ++column)
    view.columns.emplace_back(column % grammar.terminal_count());
  for (const SymbolId rule : grammar.nonterminals()) view.columns.push_back(rule);
  std::erase_if(view.columns, [&](SymbolId symbol) { return !has_cell[symbol]; });
  return view;
}

std::optional<std::vector<ParserStep>> steps_of(const Syntax& syntax, const ParserTables& tables, SymbolId start,
                                                std::span<const SymbolId> tokens) {
  const TableNames names(syntax, tables.grammar());
  ParserRun trial(tables, start);
  trial.accepts(tokens);

  ParserRun run(tables, start);
  std::vector<ParserStep> steps;
  // Under LR, the symbols between the states of the stack.
  std::vector<SymbolId> read;
  std::vector<Move> moves;
  size_t size = 0;
  size_t steps_in_loop = 0;
  const auto next = [&] { return run.position() < tokens.size() ? tokens[run.position()] : kEndOfInput; };
  const auto add_step = [&](std::string action) {
    if ((size += run.stack().size() + tokens.size() - run.position()) > kMaxStepEntries) return;
    tables.find_moves(run.stack().back(), next(), moves);
    ParserStep& step = steps.emplace_back(ParserStep{.action = std::move(action), .is_choice = moves.size() > 1});
    for (size_t index = 0; index < run.stack().size(); ++index) {
      const uint32_t entry = run.stack()[index];
      if (tables.is_top_down()) step.stack += index == 0 ? "$" : ' ' + names[entry];
      if (!tables.is_top_down())
        step.stack += (index == 0 ? "" : ' ' + names[read[index - 1]] + ' ') + std::to_string(entry);
    }
    for (const SymbolId token : tokens.subspan(run.position())) step.input += names[token] + ' ';
    step.input += '$';
  };
  run.on_move = [&](Move move) {
    if (trial.is_looping() && run.position() == trial.position() && ++steps_in_loop > kMostStepsInALoop) return;
    if (move.kind == Move::Kind::Accept) return add_step("accept");
    const bool reads = move.kind == Move::Kind::Read;
    if (tables.is_top_down())
      return add_step(reads ? "match " + names[next()] : "expand " + names.production(move.production));
    ParserTables::Stack target;
    if (reads) tables.push(move, run.stack().back(), next(), target);
    add_step(reads ? fmt::format("shift {}", target[0]) : "reduce " + names.production(move.production));
    read.resize(read.size() - tables.pops(move));
    read.push_back(reads ? next() : tables.grammar().production(move.production).lhs);
  };
  if (!run.accepts(tokens)) {
    if (run.is_looping()) steps.push_back({"…", "", "error: it goes round for ever"});
    if (!run.is_looping()) add_step("error");
  }
  return size > kMaxStepEntries ? std::nullopt : std::optional(std::move(steps));
}

}  // namespace earley::inline render
