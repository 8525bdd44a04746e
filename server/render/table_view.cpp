#include "server/render/table_view.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "engine/frontend/wording.h"
#include "engine/grammar/ll/tables.h"
#include "engine/grammar/lr/tables.h"
#include "engine/text/display.h"

namespace earley::inline render {

namespace {

/// A parser that goes round for ever is shown going round this often.
constexpr size_t kMostStepsInALoop = 6;

class TableNames {
 public:
  TableNames(const Syntax& syntax, const Grammar& grammar) : grammar_(grammar), names_(grammar.symbol_count()) {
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

  const std::string& operator[](SymbolId symbol) const { return names_[symbol]; }

  std::string production(ProductionId id, size_t dot = SIZE_MAX) const {
    std::vector<std::string_view> words;
    for (const SymbolId symbol : grammar_.rhs(id)) words.emplace_back(names_[symbol]);
    if (dot <= words.size()) words.insert(words.begin() + static_cast<ptrdiff_t>(dot), "•");
    if (words.empty()) words.emplace_back("ε");
    return fmt::format("{} → {}", names_[grammar_.production(id).lhs], fmt::join(words, " "));
  }

  /// With the end of the input last.
  std::vector<std::string> terminals(ConstBits bits) const {
    std::vector<std::string> names;
    for_each_bit(bits, [&](SymbolId terminal) { names.push_back(names_[terminal]); });
    if (has_bit(bits, kEndOfInput)) std::rotate(names.begin(), names.begin() + 1, names.end());
    return names;
  }

 private:
  const Grammar& grammar_;
  std::vector<std::string> names_;
};

class TableViewer {
 public:
  TableViewer(const Syntax& syntax, const ParserTables& tables)
      : tables_(tables), grammar_(tables.grammar()), names_(syntax, grammar_) {
    view_.is_top_down = tables.is_top_down();
    for (const ProductionId id : grammar_.productions()) view_.productions.push_back(names_.production(id));
  }

  std::optional<TableView> run() && {
    if (view_.is_top_down) {
      add_rules(static_cast<const LlTables&>(tables_));
    } else {
      add_states(static_cast<const LrTables&>(tables_));
    }
    if (size_ > kMaxTableEntries) return std::nullopt;
    number_columns();
    return std::move(view_);
  }

 private:
  /// Until `number_columns`, a cell's column is its symbol.
  void add_cells(uint32_t row, const std::function<std::string(Move, SymbolId)>& entry_of) {
    std::vector<Move> moves;
    for (const SymbolId terminal : grammar_.terminals()) {
      tables_.find_moves(row, terminal, moves);
      if (moves.empty()) continue;
      TableView::Cell& cell = view_.rows.back().cells.emplace_back(TableView::Cell{terminal});
      for (const Move move : moves) cell.entries.push_back(entry_of(move, terminal));
      size_ += moves.size();
    }
  }

  void add_rules(const LlTables& tables) {
    for (const SymbolId rule : tables.rows()) {
      if (size_ > kMaxTableEntries) return;
      TableView::Row& row = view_.rows.emplace_back(TableView::Row{.name = names_[rule],
                                                                   .first = names_.terminals(tables.first(rule)),
                                                                   .follow = names_.terminals(tables.follow(rule))});
      if (tables.is_nullable(rule)) row.first.emplace_back("ε");
      add_cells(rule, [](Move move, SymbolId) { return std::to_string(move.production + 1); });
    }
  }

  void add_items(const LrTables& tables, LrState state) {
    const LrAutomaton& automaton = tables.automaton();
    std::vector<std::string>& items = view_.rows.back().items;
    for (const SymbolId start : tables.starts()) {
      if (state == tables.start_state(start)) items.push_back(fmt::format("{0}′ → • {0}", names_[start]));
      if (state == automaton.go(tables.start_state(start), start))
        items.push_back(fmt::format("{0}′ → {0} •", names_[start]));
    }
    const auto add = [&](ItemId item) {
      const ProductionId id = grammar_.production_of(item);
      const SymbolId next = grammar_.after_dot(item);
      if (next != kNone && automaton.find(state, next) == nullptr) return;
      items.push_back(names_.production(id, grammar_.dot_of(item)));
      for (const uint32_t reduction : automaton.reductions(state)) {
        if (next != kNone || automaton.production(reduction) != id || tables.kind() == ParserKind::Lr0) continue;
        items.back() += fmt::format("  [{}]", fmt::join(names_.terminals(automaton.look_ahead(reduction)), " "));
      }
    };
    std::ranges::for_each(automaton.kernel(state), add);
    for (const auto& step : automaton.gotos(state)) {
      for (const ProductionId id : grammar_.productions_of(step.symbol)) add(grammar_.production(id).first_item);
    }
    size_ += items.size();
  }

  void add_states(const LrTables& tables) {
    const LrAutomaton& automaton = tables.automaton();
    std::vector<uint32_t> row_of(automaton.state_count(), kNone);
    for (const LrState state : automaton.states()) {
      if (!tables.actions().is_live(state)) continue;
      if (size_ > kMaxTableEntries) return;
      row_of[state] = view_.rows.size();
      view_.rows.push_back({std::to_string(state)});
      add_items(tables, state);
      add_cells(state, [&](Move move, SymbolId terminal) {
        if (move.kind == Move::Kind::Accept) return std::string("acc");
        return move.kind == Move::Kind::Read ? fmt::format("s{}", uint32_t{automaton.go(state, terminal)})
                                             : fmt::format("r{}", move.production + 1);
      });
      for (const auto& step : automaton.gotos(state))
        view_.rows.back().cells.push_back({step.symbol, {std::to_string(step.target)}});
    }
    for (const LrState state : automaton.states()) {
      for (const auto& [symbol, target] : automaton.transitions(state)) {
        if (row_of[state] == kNone ||
            (grammar_.is_terminal(symbol) && !has_bit(tables.actions().shifts(state), symbol)))
          continue;
        view_.rows[row_of[state]].successors.push_back(row_of[target]);
        view_.rows[row_of[target]].after = names_[symbol];
      }
    }
  }

  /// Only the symbols that have a cell get a column.
  void number_columns() {
    std::vector<uint32_t> column_of(grammar_.symbol_count(), kNone);
    for (const TableView::Row& row : view_.rows) {
      for (const TableView::Cell& cell : row.cells) column_of[cell.column] = 0;
    }
    const auto add = [&](SymbolId symbol) {
      if (column_of[symbol] == kNone) return;
      column_of[symbol] = view_.columns.size();
      view_.columns.push_back(names_[symbol]);
    };
    for (SymbolId terminal = 1; terminal < grammar_.terminal_count(); ++terminal) add(terminal);
    add(kEndOfInput);
    view_.terminal_columns = view_.columns.size();
    for (const SymbolId rule : grammar_.nonterminals()) add(rule);
    for (TableView::Row& row : view_.rows) {
      for (TableView::Cell& cell : row.cells) cell.column = column_of[cell.column];
      std::ranges::sort(row.cells, {}, &TableView::Cell::column);
    }
  }

  const ParserTables& tables_;
  const Grammar& grammar_;
  TableNames names_;
  TableView view_;
  size_t size_ = 0;
};

}  // namespace

std::optional<TableView> view_of(const Syntax& syntax, const ParserTables& tables) {
  return TableViewer(syntax, tables).run();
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
