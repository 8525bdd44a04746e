#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engine/base/sequence_set.h"
#include "engine/grammar/relations.h"
#include "engine/text/characters.h"
#include "engine/workbench/normal_form.h"

namespace earley::inline workbench {
namespace {

/// "if" for `if`, "plus_eq" for `+=`, and nothing for what has no short name.
std::string as_name_part(const std::string& text) {
  constexpr std::string_view kMarks = "+-*/()[]{}<>=,;:.!?&|^%";
  constexpr std::array<std::string_view, kMarks.size()> kWords{
      "plus",   "minus",  "star",  "slash", "lparen", "rparen", "lbracket",  "rbracket",
      "lbrace", "rbrace", "lt",    "gt",    "eq",     "comma",  "semicolon", "colon",
      "dot",    "bang",   "query", "amp",   "bar",    "caret",  "percent"};
  if (std::ranges::all_of(text, is_name_part)) return text;
  if (text.size() > 3 || text.find_first_not_of(kMarks) != std::string::npos) return {};
  std::vector<std::string_view> words;
  for (const char mark : text) words.push_back(kWords.at(kMarks.find(mark)));
  return fmt::format("{}", fmt::join(words, "_"));
}

/// Makes one stage from the grammar of the one before.
class StageMaker {
 public:
  StageMaker(const Grammar& before, SymbolId start) : before_(before), start_(start) {
    for (SymbolId id = 0; id < before.symbol_count(); ++id) {
      const Symbol& symbol = before.symbol(id);
      symbols_.push_back({symbol.name, symbol.kind, symbol.rule, symbol.expression});
      names_.insert(symbol.name);
    }
  }

  std::optional<NormalStage> make(NormalStep step) && {
    switch (step) {
      case NormalStep::Plain: name_helpers(); break;
      case NormalStep::EndOfInput: remove_end_of_input(); break;
      case NormalStep::Start: add_start(); break;
      case NormalStep::Terminals: isolate_terminals(); break;
      case NormalStep::Binarise: binarise(); break;
      case NormalStep::Empty: remove_empty_rules(); break;
      case NormalStep::Units: remove_unit_rules(); break;
    }
    if (is_too_large()) return std::nullopt;
    std::vector<uint32_t> all(drafts_.size());
    std::iota(all.begin(), all.end(), 0);
    NormalStage stage{.step = step, .grammar = grammar_of(all), .pieces = std::move(pieces_)};
    const std::vector<uint32_t> useful = useful_drafts(productive_symbols(stage.grammar));
    if (useful.size() < all.size()) stage.grammar = grammar_of(useful);
    for (const uint32_t id : useful) stage.origins.push_back(origins_[id]);
    return stage;
  }

 private:
  using Piece = DerivationPiece;

  struct Draft {
    SymbolId lhs = kNone;
    std::vector<SymbolId> rhs;
    std::vector<Piece> origin;
  };

  bool is_too_large() const { return size_ > kMaxNormalFormSize; }

  void add(const Draft& draft) {
    size_ += std::max<size_t>({draft.rhs.size(), draft.origin.size() / 8, 1});
    key_.assign(1, draft.lhs);
    key_.insert(key_.end(), draft.rhs.begin(), draft.rhs.end());
    if (!drafts_.add(key_).is_new) return;
    const auto first = static_cast<uint32_t>(pieces_.size());
    pieces_.insert(pieces_.end(), draft.origin.begin(), draft.origin.end());
    origins_.push_back({first, static_cast<uint32_t>(pieces_.size())});
  }

  /// Appends a symbol to the right side, and its derivation to the origin.
  void append(Draft& draft, SymbolId symbol) const {
    draft.rhs.push_back(symbol);
    if (!before_.is_terminal(symbol)) draft.origin.emplace_back();
  }
  void omit(Draft& draft, SymbolId symbol) const {
    if (!before_.is_terminal(symbol)) draft.origin.push_back({Piece::Kind::Nothing, symbol});
  }
  /// There is one draft at a time, so that none needs memory of its own.
  Draft& begin_draft(SymbolId lhs, std::span<const Piece> origin = {}) {
    draft_.lhs = lhs;
    draft_.rhs.clear();
    draft_.origin.assign(origin.begin(), origin.end());
    return draft_;
  }
  Draft& begun(ProductionId id) {
    return begin_draft(before_.production(id).lhs, std::array{Piece{Piece::Kind::Production, id}});
  }
  Draft& copy_of(ProductionId id) {
    Draft& draft = begun(id);
    for (const SymbolId symbol : before_.rhs(id)) append(draft, symbol);
    return draft;
  }
  void copy_all() {
    for (const ProductionId id : before_.productions()) add(copy_of(id));
  }
  void add_link(SymbolId lhs, std::initializer_list<SymbolId> rhs) {
    Draft& draft = begin_draft(lhs);
    for (const SymbolId symbol : rhs) append(draft, symbol);
    add(draft);
  }

  /// `stem_1`, or the next number that is free.
  std::string numbered_name(const std::string& stem) {
    for (uint32_t& number = last_numbers_[stem];;) {
      std::string name = fmt::format("{}_{}", stem, ++number);
      if (names_.insert(name).second) return name;
    }
  }
  SymbolId add_rule(std::string name) {
    symbols_.push_back({.name = std::move(name)});
    return static_cast<SymbolId>(symbols_.size() - 1);
  }
  SymbolId add_rule_named(const std::string& wish) {
    return add_rule(names_.insert(wish).second ? wish : numbered_name(wish));
  }

  void name_helpers() {
    for (const SymbolId id : before_.nonterminals()) {
      if (symbols_[id].is_helper()) symbols_[id] = {.name = numbered_name(symbols_[id].name)};
    }
    copy_all();
  }

  /// A rule that reaches EOF gets a copy for the end of the input. Elsewhere, a production with EOF is of no use.
  void remove_end_of_input() {
    const ShortestSentences shortest(before_);
    const Graph uses = uses_of_symbols(before_);
    std::vector<SymbolId> at_end(before_.symbol_count(), kNone);
    for (std::vector<SymbolId> pending{kEndOfInput}; !pending.empty();) {
      const SymbolId symbol = pending.back();
      pending.pop_back();
      for (const ItemId item : uses[symbol]) {
        const SymbolId user = before_.production(before_.production_of(item)).lhs;
        if (at_end[user] != kNone) continue;
        at_end[user] = add_rule_named(symbols_[user].name + "_end");
        pending.push_back(user);
      }
    }
    for (const ProductionId id : before_.productions()) {
      const auto rhs = before_.rhs(id);
      if (std::ranges::count(rhs, kEndOfInput) == 0) add(copy_of(id));
      if (at_end[before_.production(id).lhs] == kNone) continue;
      for (size_t kept = rhs.size(); !is_too_large(); --kept) {
        add_ending(id, kept, at_end);
        if (kept == 0 || shortest.length(rhs[kept - 1]) != 0) break;
      }
    }
    if (at_end[start_] == kNone) return;
    std::swap(symbols_[start_].name, symbols_[at_end[start_]].name);
    symbols_[start_].name = numbered_name(symbols_[at_end[start_]].name);
    start_ = at_end[start_];
  }

  /// The production at the end of the input, where all but the first `kept` symbols match no token.
  void add_ending(ProductionId id, size_t kept, std::span<const SymbolId> at_end) {
    const auto rhs = before_.rhs(id);
    if (std::ranges::count(rhs.first(kept), kEndOfInput) > 0) return;
    const bool ends_in_copy = kept > 0 && at_end[rhs[kept - 1]] != kNone;
    const bool differs_from_longer = kept == rhs.size() || ends_in_copy || rhs[kept] == kEndOfInput;
    if (!differs_from_longer) return;
    Draft& draft = begun(id);
    draft.lhs = at_end[draft.lhs];
    for (const SymbolId symbol : rhs.first(kept)) append(draft, symbol);
    for (const SymbolId symbol : rhs.subspan(kept)) omit(draft, symbol);
    if (ends_in_copy) draft.rhs.back() = at_end[draft.rhs.back()];
    add(draft);
  }

  void add_start() {
    copy_all();
    move_start_off_right_sides();
  }

  void move_start_off_right_sides() {
    if (uses_of_symbols(before_)[start_].empty()) return;
    const SymbolId old_start = std::exchange(start_, add_rule_named(symbols_[start_].name + "_0"));
    add_link(start_, {old_start});
  }

  void isolate_terminals() {
    std::vector<SymbolId> wrappers(before_.terminal_count(), kNone);
    for (const ProductionId id : before_.productions()) {
      const auto rhs = before_.rhs(id);
      const auto is_wrapped = [&](SymbolId symbol) { return before_.is_terminal(symbol) && rhs.size() > 1; };
      for (const SymbolId symbol : rhs) {
        if (!is_wrapped(symbol) || wrappers[symbol] != kNone) continue;
        wrappers[symbol] = add_wrapper(symbol);
        add_link(wrappers[symbol], {symbol});
      }
      Draft& draft = begun(id);
      for (const SymbolId symbol : rhs) append(draft, is_wrapped(symbol) ? wrappers[symbol] : symbol);
      add(draft);
    }
  }

  SymbolId add_wrapper(SymbolId terminal) {
    const Symbol& symbol = before_.symbol(terminal);
    const bool is_anonymous = symbol.rule == kNone && symbol.expression != nullptr;
    const std::string word = as_name_part(is_anonymous ? symbol.expression->text : symbol.name);
    return add_rule_named("T_" + (word.empty() ? "token" : word));
  }

  /// Productions that end alike share their tails.
  void binarise() {
    std::map<std::pair<SymbolId, SymbolId>, SymbolId> tails;
    for (const ProductionId id : before_.productions()) {
      std::vector<SymbolId> rhs(before_.rhs(id).begin(), before_.rhs(id).end());
      const auto last_two = [&] { return std::pair(rhs[rhs.size() - 2], rhs.back()); };
      const auto join_last_two = [&](SymbolId tail) {
        rhs.pop_back();
        rhs.back() = tail;
      };
      while (rhs.size() > 2 && tails.contains(last_two())) join_last_two(tails[last_two()]);
      const SymbolId lhs = before_.production(id).lhs;
      std::vector<SymbolId> fresh;
      while (fresh.size() + 2 < rhs.size()) fresh.push_back(add_rule(numbered_name(symbols_[lhs].name)));
      for (; !fresh.empty(); fresh.pop_back()) {
        add_link(fresh.back(), {last_two().first, last_two().second});
        tails[last_two()] = fresh.back();
        join_last_two(fresh.back());
      }
      Draft& draft = begun(id);
      for (const SymbolId symbol : rhs) append(draft, symbol);
      add(draft);
    }
  }

  void remove_empty_rules() {
    const std::vector<bool> nullable = nullable_symbols(before_);
    for (const ProductionId id : before_.productions()) {
      const auto rhs = before_.rhs(id);
      const size_t optional = std::ranges::count_if(rhs, [&](SymbolId symbol) { return nullable[symbol]; });
      if (optional >= static_cast<size_t>(std::bit_width(kMaxNormalFormSize))) size_ += kMaxNormalFormSize + 1;
      for (uint64_t omitted = 0; !is_too_large() && omitted < uint64_t{1} << optional; ++omitted) {
        add_without(id, omitted, nullable);
      }
    }
    if (!nullable[start_]) return;
    const Piece nothing{Piece::Kind::Nothing, start_};
    move_start_off_right_sides();
    add(begin_draft(start_, {&nothing, 1}));
  }

  /// `omitted` has a bit for each nullable symbol of the right side.
  void add_without(ProductionId id, uint64_t omitted, const std::vector<bool>& nullable) {
    Draft& draft = begun(id);
    for (const SymbolId symbol : before_.rhs(id)) {
      if (nullable[symbol] && std::exchange(omitted, omitted / 2) % 2 == 1) {
        omit(draft, symbol);
      } else {
        append(draft, symbol);
      }
    }
    if (draft.rhs.size() > 1 || (draft.rhs.size() == 1 && draft.rhs[0] != draft.lhs)) add(draft);
  }

  /// Only for the rules that are still reached, since a chain of n unit rules would else make n² productions.
  void remove_unit_rules() {
    std::vector<bool> is_reached(before_.symbol_count());
    std::vector<ProductionId> reached_by(before_.symbol_count(), kNone);
    std::vector<SymbolId> pending{start_};
    is_reached[start_] = true;
    while (!pending.empty() && !is_too_large()) {
      const SymbolId lhs = pending.back();
      pending.pop_back();
      uint32_t next = drafts_.size();
      add_through_units(lhs, reached_by);
      for (; next < drafts_.size(); ++next) {
        for (const SymbolId symbol : drafts_[next].subspan(1)) {
          if (!is_reached[symbol]) pending.push_back(symbol);
          is_reached[symbol] = true;
        }
      }
    }
  }

  /// `reached_by` is by symbol, for the unit production that leads to it. It is all kNone before and after.
  void add_through_units(SymbolId lhs, std::vector<ProductionId>& reached_by) {
    std::vector<SymbolId> queue{lhs};
    for (size_t next = 0; next < queue.size(); ++next) {
      for (const ProductionId id : before_.productions_of(queue[next])) {
        if (is_too_large()) return;
        const auto rhs = before_.rhs(id);
        if (rhs.size() != 1 || before_.is_terminal(rhs[0])) {
          add_lifted(id, lhs, reached_by);
          continue;
        }
        ++size_;
        if (rhs[0] == lhs || reached_by[rhs[0]] != kNone) continue;
        reached_by[rhs[0]] = id;
        queue.push_back(rhs[0]);
      }
    }
    for (const SymbolId symbol : queue) reached_by[symbol] = kNone;
  }

  /// The production as one of `lhs`, which reaches it through unit productions.
  void add_lifted(ProductionId id, SymbolId lhs, std::span<const ProductionId> reached_by) {
    Draft& draft = begun(id);
    for (; draft.lhs != lhs; draft.lhs = before_.production(draft.origin.back().id).lhs) {
      draft.origin.push_back({Piece::Kind::Production, reached_by[draft.lhs]});
    }
    std::ranges::reverse(draft.origin);
    for (const SymbolId symbol : before_.rhs(id)) append(draft, symbol);
    add(draft);
  }

  /// From each rule to its drafts.
  Graph drafts_by_rule() const {
    std::vector<Graph::Edge> edges;
    for (uint32_t id = 0; id < drafts_.size(); ++id) edges.emplace_back(drafts_[id].front(), id);
    return {symbols_.size(), edges};
  }

  /// The drafts that the start symbol reaches and that derive a sentence, in the order of their rules.
  std::vector<uint32_t> useful_drafts(const std::vector<bool>& productive) const {
    const auto derives_sentence = [&](uint32_t id) {
      return std::ranges::all_of(drafts_[id], [&](SymbolId symbol) { return productive[symbol]; });
    };
    std::vector<Graph::Edge> uses;
    for (uint32_t id = 0; id < drafts_.size(); ++id) {
      if (!derives_sentence(id)) continue;
      for (const SymbolId symbol : drafts_[id].subspan(1)) uses.emplace_back(drafts_[id].front(), symbol);
    }
    const std::vector<bool> reached = reachable_from(Graph(symbols_.size(), uses), {start_});
    const Graph by_rule = drafts_by_rule();
    std::vector<uint32_t> useful;
    for (SymbolId rule = 0; rule < symbols_.size(); ++rule) {
      if (reached[rule]) std::ranges::copy_if(by_rule[rule], std::back_inserter(useful), derives_sentence);
    }
    return useful;
  }

  Grammar grammar_of(std::span<const uint32_t> drafts) const {
    GrammarBuilder builder;
    for (const Symbol& symbol : std::span(symbols_).subspan(1)) builder.add_symbol(symbol);
    std::vector<SymbolId> rhs;
    for (const uint32_t id : drafts) {
      rhs.assign(drafts_[id].begin() + 1, drafts_[id].end());
      builder.add_production({.lhs = drafts_[id].front()}, rhs);
    }
    Grammar grammar = std::move(builder).build();
    grammar.start = start_;
    grammar.entries = {start_};
    return grammar;
  }

  const Grammar& before_;
  SymbolId start_;
  std::vector<Symbol> symbols_;
  std::unordered_set<std::string> names_;
  std::unordered_map<std::string, uint32_t> last_numbers_;
  Draft draft_;
  std::vector<SymbolId> key_;
  /// Each is a left side followed by its right side, and has a range of `pieces_` in `origins_`.
  SequenceSet drafts_;
  std::vector<IdRange<>> origins_;
  std::vector<Piece> pieces_;
  size_t size_ = 0;
};

}  // namespace

std::optional<NormalForm> NormalForm::of(const Grammar& grammar, SymbolId start, std::span<const NormalStep> steps) {
  NormalForm form(grammar);
  const auto apply = [&](NormalStep step, const Grammar& before, SymbolId start_before) {
    std::optional<NormalStage> stage = StageMaker(before, start_before).make(step);
    if (stage) form.stages_.push_back(std::move(*stage));
    return stage.has_value();
  };
  const auto go_on = [&](NormalStep step) { return apply(step, form.grammar(), form.grammar().start); };
  if (!apply(NormalStep::Plain, grammar, start)) return std::nullopt;
  if (!uses_of_symbols(form.grammar())[kEndOfInput].empty() && !go_on(NormalStep::EndOfInput)) return std::nullopt;
  if (!std::ranges::all_of(steps, go_on)) return std::nullopt;
  return form;
}

}  // namespace earley::inline workbench
