#include "engine/notations/nearley/moo/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>
#include <utility>

#include "engine/base/hash_index.h"
#include "engine/frontend/token_wording.h"
#include "engine/grammar/relations.h"
#include "engine/grammar/terminal_table.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/inquiry.h"
#include "engine/lexer/speller.h"
#include "engine/lexer/token_checks.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/nearley/details.h"
#include "engine/syntax/refinement.h"
#include "engine/text/display.h"

namespace earley::nearley {

namespace {

/// A look-ahead can match nothing, and only change the state. More than this in a row is a loop.
constexpr size_t kMostEmptyTokens = 100;

/// It cuts with the table itself. The automaton serves to spell, to compare, and to find dead tokens.
class MooLexer final : public Utf8Lexer {
 public:
  MooLexer(const Syntax& syntax, const Grammar& grammar)
      : syntax_(syntax),
        grammar_(grammar),
        table_(*details_of(syntax).table),
        atoms_(details_of(syntax).atoms),
        terminals_(terminals_of_atoms(syntax)) {}

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return built().speller.spell(*this, terminals, texts, start, seed);
  }

  const TokenAutomaton* automaton() const override { return &built().automaton; }

 private:
  struct Built {
    std::deque<std::string> mode_names;
    TokenAutomaton automaton;
    /// By entry of a state's mode.
    std::vector<uint32_t> matches;
    Speller speller{automaton};
  };

  SymbolId terminal_of(uint32_t type, std::string_view text) const { return terminals_[atoms_.atom_of(type, text)]; }

  std::string_view why_first_wins() const {
    return table_.takes_longest ? "the longest match wins, and then the first tag"
                                : "moo takes the first rule that matches, however short";
  }

  const Built& built() const {
    std::call_once(built_once_, [&] { build(); });
    return built_;
  }

  void build() const {
    using Contest = TokenAutomaton::Contest;
    std::vector<Diagnostic> none;
    AutomatonBuilder builder(syntax_, grammar_, {.contest = table_.takes_longest ? Contest::Longest : Contest::First},
                             none);
    for (uint32_t state = 0; state < table_.states.size(); ++state) {
      const uint32_t mode = state == 0 ? 0 : builder.mode_number(built_.mode_names.emplace_back(std::to_string(state)));
      for (const uint32_t number : table_.states[state].matches) {
        const MooMatch& match = table_.matches[number];
        const MooRule& rule = table_.rules[match.rule];
        const uint32_t type = rule.type_of(match.text);
        const TokenEntry entry{.terminal = terminal_of(type, match.text),
                               .where = match.where,
                               .mode = mode,
                               .traits = 4 * rule.target + static_cast<uint32_t>(rule.move),
                               .is_ignored = table_.types[type].skipped.has_value(),
                               .takes_first_way = match.text.empty()};
        if (match.text.empty()) {
          builder.add_pattern(entry, match.pattern, Regex(match.pattern.pcre));
        } else {
          builder.add_literal(entry, match.text);
        }
        built_.matches.push_back(number);
      }
    }
    // No text is cut in this mode. It has the texts that a regex's match can turn out to be.
    const uint32_t mode = builder.mode_number("");
    uint64_t traits = table_.start;
    for (const MooRule& rule : table_.rules) {
      if (rule.catches != MooRule::Catches::Nothing || rule.throws || !rule.folding.empty())
        traits = mix_hash(mix_hash(traits, rule.type),
                          8 * rule.folding.size() + 2 * static_cast<uint32_t>(rule.catches) + (rule.throws ? 1 : 0));
      for (const auto& [word, keyword] : rule.keywords)
        builder.add_literal({terminal_of(keyword.type, word), keyword.where, mode}, word);
    }
    for (const MooAtoms::OfType& type : atoms_.types) {
      for (const auto& [text, atom] : type.by_text)
        builder.add_literal({terminals_[atom], syntax_.refinement->atoms[atom].spelling.where, mode}, text);
    }
    std::vector<RuleId> left_recursive;
    TokenAutomaton& automaton = built_.automaton = std::move(builder).build(left_recursive);
    automaton.traits = static_cast<uint32_t>(traits);
    // The speller takes a terminal's first entry, and these as further ways to write it.
    constexpr size_t kMostWays = 8;
    std::map<SymbolId, size_t> ways;
    for (const TokenEntry& entry : automaton.entries) {
      const size_t count = entry.is_ignored ? 0 : ways[entry.terminal]++;
      if (count > 0 && count < kMostWays) automaton.retyped.push_back({entry.terminal, entry.node, entry.mode});
    }
  }

  EntryId entry_of(uint32_t state, uint32_t match) const {
    const std::vector<uint32_t>& own = table_.states[state].matches;
    return built().automaton.modes[state].entries[std::ranges::find(own, match) - own.begin()];
  }

  /// Records who competed, and lets an overruling loser win. Returns whether the token must reach the parser.
  bool inquire(Inquiry& inquiry, uint32_t state, Span span, std::string_view text, MooTable::Cut& cut,
               RegexMatcher& matcher) const {
    if (cut.match == kNone) return false;
    if (inquiry.overruled_at == span.begin) {
      const uint32_t match = built().matches[inquiry.overruling];
      const uint32_t end = table_.end_of(match, text, span.begin, matcher);
      const bool wins_anyway = match == cut.match;
      if (end != kNone) cut = {table_.matches[match].rule, end, match};
      return wins_anyway;
    }
    LexerChoice* const choice = inquiry.record(entry_of(state, cut.match), span);
    if (choice == nullptr) return false;
    if (const auto& skipped = table_.types[table_.rules[cut.rule].type].skipped)
      choice->fate = {*skipped, "is skipped"};
    for (const EntryId rival : table_.states[state].buckets.starting_with(text[span.begin])) {
      const uint32_t end =
          table_.matches[rival].rule == cut.rule ? kNone : table_.end_of(rival, text, span.begin, matcher);
      if (end != kNone) choice->losers.push_back({entry_of(state, rival), end, std::string(why_first_wins())});
    }
    return false;
  }

  /// A text for an inner rule, such as what stands inside `${ }`, starts in the state with most of its first tokens.
  uint32_t first_state_for(SymbolId rule) const {
    if (table_.states.size() == 1 || rule == kNone ||
        grammar_.symbol(rule).name == syntax_.start.value_or(Mention()).name)
      return table_.start;
    const std::lock_guard lock(first_states_mutex_);
    const auto [best, is_new] = first_states_.try_emplace(rule, table_.start);
    if (!is_new) return best->second;
    if (!left_corners_) left_corners_ = corner_graph(grammar_, nullable_symbols(grammar_), Corner::Left);
    const std::vector<bool> is_first = reachable_from(*left_corners_, {rule});
    const auto first_tokens_in = [&](uint32_t state) {
      std::set<uint32_t> types;
      const auto add = [&](uint32_t type, std::string_view text) {
        if (is_first[terminal_of(type, text)]) types.insert(type);
      };
      if (table_.states[state].catcher != kNone) add(table_.rules[table_.states[state].catcher].type, "");
      for (const uint32_t number : table_.states[state].matches) {
        const MooMatch& match = table_.matches[number];
        add(table_.rules[match.rule].type_of(match.text), match.text);
        if (match.text.empty()) {
          for (const auto& [word, keyword] : table_.rules[match.rule].keywords) add(keyword.type, word);
        }
      }
      return types.size();
    };
    size_t most = first_tokens_in(table_.start);
    for (uint32_t state = 0; state < table_.states.size(); ++state) {
      const size_t count = first_tokens_in(state);
      if (count > std::exchange(most, std::max(most, count))) best->second = state;
    }
    return best->second;
  }

  Input cut(const Source& source) const override {
    const std::string_view text = source.text;
    TokenStream stream = empty_stream_for(source);
    RegexMatcher matcher;
    std::vector<uint32_t> states{first_state_for(source.start)};
    size_t empty_tokens = 0;
    for (uint32_t offset = source.begin; offset < text.size() && !stream.error;) {
      MooTable::Cut cut = table_.cut(states.back(), text, offset, matcher);
      const bool is_forced =
          source.inquiry != nullptr && inquire(*source.inquiry, states.back(), {offset, cut.end}, text, cut, matcher);
      empty_tokens = cut.end == offset ? empty_tokens + 1 : 0;
      if (matcher.over_limit() || must_give_up(stream, source)) {
        stream.error = matcher.over_limit() ? regex_limit_at(offset) : token_limit_at(offset);
      } else if (empty_tokens > kMostEmptyTokens) {
        stream.error = LexError{word_at(text, offset), "The lexer matches nothing here, again and again."};
      } else if (cut.rule == kNone || table_.rules[cut.rule].throws) {
        stream.error = LexError{word_at(text, offset)};
      } else {
        const MooRule& rule = table_.rules[cut.rule];
        const Span span{offset, cut.end};
        const uint32_t type = rule.type_of(span.in(text));
        if (!table_.types[type].skipped || is_forced) stream.tokens.push_back({terminal_of(type, span.in(text)), span});
        if (rule.move == MooRule::Move::Pop && states.size() > 1) states.pop_back();
        if (rule.move == MooRule::Move::Push) states.push_back(rule.target);
        if (rule.move == MooRule::Move::Next) states.back() = rule.target;
        offset = cut.end;
      }
    }
    return stream;
  }

  std::vector<DeadToken> find_dead_tokens() const override {
    std::vector<DeadToken> dead;
    for (const MooAtoms::Doubtful& doubtful : atoms_.doubtful)
      dead.push_back({terminals_[doubtful.atom], true, doubtful.warning});
    add_skipped(dead);
    add_hidden(dead);
    return dead;
  }

  void add_skipped(std::vector<DeadToken>& dead) const {
    const std::vector<std::optional<Location>> uses = first_uses_in_rules(syntax_, grammar_);
    for (uint32_t type = 0; type < table_.types.size(); ++type) {
      const SymbolId terminal = terminals_[atoms_.types[type].rest];
      if (!table_.types[type].skipped) continue;
      dead.push_back({terminal, true});
      if (!uses[terminal]) continue;
      const std::string name = quoted_excerpt(grammar_.symbol(terminal).name);
      dead.back().warning = {
          *uses[terminal],
          Severity::Warning,
          "dead-token",
          fmt::format("{} never reaches the parser: the lexer skips it. Take it out of this rule.", name),
          {{*table_.types[type].skipped, name + " is skipped here."}}};
    }
  }

  /// The patterns that earlier ones hide in every state that has them.
  void add_hidden(std::vector<DeadToken>& dead) const {
    const TokenAutomaton& automaton = built().automaton;
    StepBudget budget(kMaxTokenSearchSteps);
    TokenSearch search(automaton, budget);
    std::map<uint32_t, std::pair<EntryId, TokenSearch::Standing>> standings;
    for (EntryId entry = 0; entry < built().matches.size(); ++entry) {
      const auto known = standings.find(built().matches[entry]);
      if (known == standings.end() || known->second.second.is_hidden())
        standings[built().matches[entry]] = {entry, search.standing_of(entry)};
    }
    std::set<SymbolId> alive;
    for (const auto& [match, outcome] : standings) {
      if (!outcome.second.is_hidden()) alive.insert(automaton.entries[outcome.first].terminal);
    }
    for (const MooRule& rule : table_.rules) {
      for (const auto& [word, keyword] : rule.keywords) alive.insert(terminal_of(keyword.type, word));
    }
    for (const auto& [match, outcome] : standings) {
      const TokenEntry& entry = automaton.entries[outcome.first];
      // A pattern that loses only to its own kind changes nothing.
      const auto is_alike = [&](EntryId winner) {
        return automaton.entries[winner].terminal == entry.terminal ||
               (entry.is_ignored && automaton.entries[winner].is_ignored);
      };
      if (!outcome.second.is_hidden() || std::ranges::all_of(outcome.second.winners, is_alike)) continue;
      Diagnostic warning = TokenWording{syntax_, grammar_, automaton}.hidden_token_warning(
          outcome.first, outcome.second, why_first_wins());
      if (!table_.takes_longest) warning.message += " Move it up. For a keyword, use `moo.keywords`.";
      dead.push_back({entry.terminal, !alive.contains(entry.terminal) && grammar_.symbol(entry.terminal).rule != kNone,
                      std::move(warning)});
    }
  }

  const Syntax& syntax_;
  const Grammar& grammar_;
  const MooTable& table_;
  const MooAtoms& atoms_;
  /// By atom.
  std::vector<SymbolId> terminals_;
  mutable std::once_flag built_once_;
  mutable Built built_;
  mutable std::mutex first_states_mutex_;
  mutable std::optional<Graph> left_corners_;
  mutable std::map<SymbolId, uint32_t> first_states_;
};

}  // namespace

std::unique_ptr<Lexer> make_moo_lexer(const Syntax& syntax, const Grammar& grammar) {
  return std::make_unique<MooLexer>(syntax, grammar);
}

}  // namespace earley::nearley
