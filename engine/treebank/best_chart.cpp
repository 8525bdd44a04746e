#include "engine/treebank/best_chart.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "engine/base/graph.h"

namespace earley::inline treebank {

namespace {

constexpr double kNoTree = -std::numeric_limits<double>::infinity();

Components unit_cycles(const Grammar& grammar) {
  std::vector<Graph::Edge> edges;
  for (const ProductionId id : grammar.productions()) {
    if (grammar.rhs(id).size() == 1) edges.emplace_back(grammar.production(id).lhs, grammar.rhs(id).front());
  }
  return components_of(Graph(grammar.symbol_count(), edges));
}

bool is_on_unit_cycle(const Grammar& grammar, const Components& cycles, ProductionId id) {
  const std::span<const SymbolId> rhs = grammar.rhs(id);
  return rhs.size() == 1 && cycles.of_node[rhs.front()] == cycles.of_node[grammar.production(id).lhs];
}

}  // namespace

RuleTrie::RuleTrie(const Grammar& grammar, std::span<const double> log_weights)
    : grammar_(&grammar), prefixes_(grammar.symbol_count()) {
  const Components cycles = unit_cycles(grammar);
  std::map<std::pair<uint32_t, SymbolId>, uint32_t> longer;
  for (const ProductionId id : grammar.productions()) {
    const std::span<const SymbolId> rhs = grammar.rhs(id);
    if (rhs.empty() || std::ranges::count(rhs, kEndOfInput) > 0 || log_weights[id] == kNoTree ||
        (log_weights[id] > 0 && is_on_unit_cycle(grammar, cycles, id))) {
      is_whole_ = false;
      continue;
    }
    uint32_t prefix = rhs.front();
    for (const SymbolId symbol : rhs.subspan(1)) {
      const auto [entry, is_new] = longer.try_emplace({prefix, symbol}, prefixes_.size());
      if (is_new) {
        prefixes_[prefix].branches.push_back({symbol, entry->second});
        prefixes_.emplace_back();
      }
      prefix = entry->second;
    }
    prefixes_[prefix].endings.push_back({log_weights[id], grammar.production(id).lhs, id});
  }
}

std::vector<double> cycle_exits(const Grammar& grammar) {
  const Components cycles = unit_cycles(grammar);
  std::vector<double> exits;
  for (const ProductionId id : grammar.productions())
    exits.push_back(cycles.on_cycle[grammar.production(id).lhs] && !is_on_unit_cycle(grammar, cycles, id) ? 1 : 0);
  return exits;
}

/// What is needed while one row is filled. Its tables are empty again after each row.
class BestChart::RowFiller {
 public:
  RowFiller(const RuleTrie& trie, BestChart& chart)
      : prefixes_(trie.prefixes_),
        chart_(chart),
        grammar_(*trie.grammar_),
        ends_(chart.terminals_.size() + 1),
        pending_((prefixes_.size() - grammar_.symbol_count()) * ends_, kNoTree),
        last_ends_(prefixes_.size()),
        cell_(grammar_.symbol_count()) {}

  Row fill(uint32_t begin) {
    found_.clear();
    for (uint32_t end = begin + 1; end < ends_; ++end) {
      growing_.clear();
      if (end == begin + 1 && chart_.terminals_[begin] != kNone) reach(chart_.terminals_[begin], 0);
      reach_pending(end);
      finish_cell(end);
      if (end + 1 < ends_) grow(end);
    }
    return packed_row(begin);
  }

 private:
  struct Best {
    double score = kNoTree;
    ProductionId production = kNone;
    bool is_queued = false;
  };
  struct Found {
    SymbolId rule;
    uint32_t end;
    Best best;
  };

  double* pending_of(uint32_t prefix) { return &pending_[(prefix - grammar_.symbol_count()) * ends_]; }

  void offer_endings(uint32_t prefix, double score) {
    chart_.steps_ += prefixes_[prefix].endings.size();
    for (const RuleTrie::Ending& ending : prefixes_[prefix].endings) {
      Best& best = cell_[ending.lhs];
      if (score + ending.log_weight <= best.score) continue;
      if (!best.is_queued) queue_.push_back(ending.lhs);
      best = {score + ending.log_weight, ending.production, true};
    }
  }

  /// A prefix covers the cell's tokens.
  void reach(uint32_t prefix, double score) {
    offer_endings(prefix, score);
    if (!prefixes_[prefix].branches.empty()) growing_.emplace_back(prefix, score);
  }

  void reach_pending(uint32_t end) {
    chart_.steps_ += waiting_.size();
    size_t kept = 0;
    for (const uint32_t prefix : waiting_) {
      if (const double score = std::exchange(pending_of(prefix)[end], kNoTree); score > kNoTree) reach(prefix, score);
      if (last_ends_[prefix] > end) {
        waiting_[kept++] = prefix;
      } else {
        last_ends_[prefix] = 0;
      }
    }
    waiting_.resize(kept);
  }

  /// A rule's best tree may be another rule's, so each improvement is passed on. No cycle gains, so that ends.
  void finish_cell(uint32_t end) {
    for (size_t next = 0; next < queue_.size();) {
      const SymbolId rule = queue_[next++];
      cell_[rule].is_queued = false;
      offer_endings(rule, cell_[rule].score);
    }
    for (const SymbolId rule : queue_) {
      const Best best = std::exchange(cell_[rule], {});
      if (best.score == kNoTree) continue;
      found_.push_back({rule, end, best});
      if (!prefixes_[rule].branches.empty()) growing_.emplace_back(rule, best.score);
    }
    queue_.clear();
  }

  /// Adds a symbol that begins at `cut` to each prefix that ends there, for all of the symbol's ends at once.
  void grow(uint32_t cut) {
    for (const auto& [prefix, score] : growing_) {
      for (const RuleTrie::Branch& branch : prefixes_[prefix].branches) {
        const Run run = chart_.run_of(branch.symbol, cut);
        chart_.steps_ += run.count + 1U;
        if (run.count == 0) continue;
        const double* const added = &chart_.rows_[cut].scores[run.offset];
        double* const longer = pending_of(branch.prefix) + run.first_end;
        const double before = score;
        for (size_t at = 0; at < run.count; ++at) longer[at] = std::max(longer[at], before + added[at]);
        uint32_t& last_end = last_ends_[branch.prefix];
        if (last_end == 0) waiting_.push_back(branch.prefix);
        last_end = std::max(last_end, run.first_end + run.count - 1U);
      }
    }
  }

  Row packed_row(uint32_t begin) const {
    Row row{std::vector<Run>(grammar_.symbol_count() - grammar_.terminal_count() + 1)};
    for (const Found& found : found_) {
      Run& run = row.runs[found.rule - grammar_.terminal_count()];
      if (run.count == 0) run.first_end = found.end;
      run.count = found.end + 1 - run.first_end;
    }
    row.runs.back() = {0, static_cast<uint16_t>(begin + 1), 1};
    uint32_t size = 0;
    for (Run& run : row.runs) run.offset = std::exchange(size, size + run.count);
    row.scores.resize(size, kNoTree);
    row.productions.resize(size);
    row.scores.back() = 0;
    for (const Found& found : found_) {
      const Run& run = row.runs[found.rule - grammar_.terminal_count()];
      row.scores[run.offset + found.end - run.first_end] = found.best.score;
      row.productions[run.offset + found.end - run.first_end] = found.best.production;
    }
    return row;
  }

  const std::vector<RuleTrie::Prefix>& prefixes_;
  BestChart& chart_;
  const Grammar& grammar_;
  size_t ends_;
  /// By prefix of several symbols, then by end: its best score so far.
  std::vector<double> pending_;
  /// The prefixes that have such a score, and by prefix the last end with one, or 0.
  std::vector<uint32_t> waiting_;
  std::vector<uint32_t> last_ends_;
  /// By symbol, for the cell at hand.
  std::vector<Best> cell_;
  std::vector<SymbolId> queue_;
  /// The prefixes that cover the cell and can go on, with their scores.
  std::vector<std::pair<uint32_t, double>> growing_;
  std::vector<Found> found_;
};

BestChart::BestChart(const RuleTrie& trie, std::vector<SymbolId> terminals)
    : grammar_(trie.grammar_), terminals_(std::move(terminals)) {
  size_t scores = (trie.prefixes_.size() - grammar_->terminal_count()) * terminals_.size();
  is_over_limit_ = terminals_.size() > kMaxBestChartTokens || scores > kMaxBestChartScores;
  if (is_over_limit_) return;
  rows_.resize(terminals_.size());
  RowFiller filler(trie, *this);
  for (auto begin = static_cast<uint32_t>(terminals_.size()); begin-- > 0 && !is_over_limit_;) {
    const uint64_t steps_before = steps_;
    rows_[begin] = filler.fill(begin);
    scores += rows_[begin].scores.size();
    // The rows to come are longer than this one, so a hopeless sentence shows early.
    is_over_limit_ = steps_ + begin * (steps_ - steps_before) / 2 > kMaxBestChartSteps || scores > kMaxBestChartScores;
  }
  if (is_over_limit_) rows_.clear();
}

BestChart::Run BestChart::run_of(SymbolId symbol, uint32_t begin) const {
  if (!grammar_->is_terminal(symbol)) return rows_[begin].runs[symbol - grammar_->terminal_count()];
  return symbol == terminals_[begin] ? rows_[begin].runs.back() : Run{};
}

double BestChart::score(SymbolId symbol, uint32_t begin, uint32_t end) const {
  if (begin >= rows_.size()) return kNoTree;
  const Run run = run_of(symbol, begin);
  const bool is_in_run = end >= run.first_end && end - run.first_end < run.count;
  return is_in_run ? rows_[begin].scores[run.offset + end - run.first_end] : kNoTree;
}

std::vector<uint32_t> BestChart::best_cuts(ProductionId production, uint32_t begin, uint32_t end) const {
  struct Reached {
    double score = kNoTree;
    uint32_t from = 0;
  };
  const std::span<const SymbolId> rhs = grammar_->rhs(production);
  // By dot, then by the number of tokens before it.
  std::vector reached(rhs.size() + 1, std::vector<Reached>(end - begin + 1));
  reached[0][0].score = 0;
  for (size_t dot = 0; dot < rhs.size(); ++dot) {
    for (uint32_t from = begin; from < end; ++from) {
      const double before = reached[dot][from - begin].score;
      for (uint32_t to = from + 1; to <= end && before > kNoTree; ++to) {
        const double sum = before + score(rhs[dot], from, to);
        if (Reached& best = reached[dot + 1][to - begin]; sum > best.score) best = {sum, from};
      }
    }
  }
  std::vector<uint32_t> cuts(rhs.size() + 1, end);
  for (size_t dot = rhs.size(); dot > 0; --dot) cuts[dot - 1] = reached[dot][cuts[dot] - begin].from;
  return cuts;
}

NodeId BestChart::add_tree(Forest& forest, SymbolId rule, uint32_t begin, uint32_t end) const {
  struct Part {
    SymbolId symbol;
    uint32_t begin;
    uint32_t end;
    ProductionId production = kNone;
    size_t first_child = 0;
  };
  std::vector<Part> parts{{rule, begin, end}};
  for (size_t index = 0; index < parts.size(); ++index) {
    const Part part = parts[index];
    if (grammar_->is_terminal(part.symbol)) continue;
    const Run run = run_of(part.symbol, part.begin);
    const ProductionId production = rows_[part.begin].productions[run.offset + part.end - run.first_end];
    parts[index].production = production;
    parts[index].first_child = parts.size();
    const std::vector<uint32_t> cuts = best_cuts(production, part.begin, part.end);
    for (size_t dot = 0; dot + 1 < cuts.size(); ++dot)
      parts.push_back({grammar_->rhs(production)[dot], cuts[dot], cuts[dot + 1]});
  }
  std::vector<Child> made(parts.size());
  for (size_t index = parts.size(); index-- > 0;) {
    const Part& part = parts[index];
    if (part.production == kNone) {
      made[index] = Child::of_token(part.begin);
      continue;
    }
    const Production& production = grammar_->production(part.production);
    for (uint32_t dot = 1; dot <= production.length; ++dot) {
      const Child last = made[part.first_child + dot - 1];
      made[index] = dot < production.length ? forest.prefix(production.first_item + dot, made[index], last)
                                            : forest.add_node(production.first_item + dot, made[index], last);
    }
  }
  return made.front().node();
}

}  // namespace earley::inline treebank
