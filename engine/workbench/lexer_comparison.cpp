#include "engine/workbench/lexer_comparison.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "engine/lexer/alphabet.h"
#include "engine/lexer/token_search.h"
#include "engine/text/characters.h"

namespace earley::inline workbench {

namespace {

constexpr size_t kMostTellingTexts = 48;
constexpr uint64_t kStepsPerKeyByte = 2;

/// One of the two lexers.
struct LexerSide {
  LexerSide(ComparedLexer compared, bool old, StepBudget& budget, const std::function<std::u32string()>& alphabet)
      : is_old(old), automaton(*compared.language.lexer().automaton()), search(automaton, budget, alphabet) {
    for (const EntryId id : automaton.entry_ids()) {
      const TokenEntry& entry = automaton.entries[id];
      literals.push_back(automaton.literal_of(id));
      if (entry.is_ignored || compared.language.lexer().tries(entry.terminal, compared.start)) tried.push_back(id);
    }
  }

  const TokenEntry& operator[](EntryId id) const { return automaton.entries[id]; }

  bool is_old;
  const TokenAutomaton& automaton;
  TokenSearch search;
  std::vector<EntryId> tried;
  /// By entry. Most tokens of a large grammar are literals, and those need no search.
  std::vector<std::optional<TokenAutomaton::Literal>> literals;
};

class LexerComparer {
 public:
  LexerComparer(ComparedLexer old_side, ComparedLexer new_side, const TerminalPairing& pairing, StepBudget& budget)
      : tokens_compete_(old_side.language.lexer_kind().tokens_compete),
        pairing_(pairing),
        budget_(budget),
        old_(old_side, true, budget, [this] { return alphabet(); }),
        new_(new_side, false, budget, [this] { return alphabet(); }) {
    result_.are_alike = old_side.language.lexer_kind() == new_side.language.lexer_kind() &&
                        old_.automaton.traits == new_.automaton.traits;
  }

  LexerComparison compare() && {
    pair_entries();
    for (const auto& [one, other] : partners_) compare_partners(one, other);
    if (tokens_compete_) compare_order();
    result_.are_alike &= !budget_.exhausted();
    std::ranges::stable_sort(result_.texts, {}, [](const TellingText& telling) { return telling.text.size(); });
    return std::move(result_);
  }

 private:
  using Look = TokenSearch::Look;

  std::u32string alphabet() {
    if (alphabet_.empty()) alphabet_ = alphabet_of(std::array{&old_.automaton, &new_.automaton});
    return alphabet_;
  }

  bool wants_texts() const { return result_.texts.size() < kMostTellingTexts && !budget_.exhausted(); }

  /// In the old grammar's numbers.
  uint32_t number_of(const LexerSide& side, SymbolId terminal) const {
    return side.is_old || terminal == kNone         ? terminal
           : pairing_.new_to_old[terminal] == kNone ? SymbolId(kNone - 1)
                                                    : pairing_.new_to_old[terminal];
  }

  std::string key_of(const LexerSide& side, EntryId id) {
    std::string key = side.automaton.definition_key(id, [&](SymbolId terminal) { return number_of(side, terminal); });
    budget_.charge(kStepsPerKeyByte * key.size());
    return key;
  }

  void tell(LexerSide& side, EntryId id, const TextFinding& finding) {
    result_.are_alike = false;
    if (!finding.text || finding.text->empty()) return;
    const DfaPlace end = side.search.after(side.search.start_of(id), *finding.text);
    const bool is_skipped = std::ranges::any_of(end.dfa->commands(end.state), [&](uint32_t command) {
      const LexerCommand::Kind kind = side.automaton.commands[command].kind;
      return kind == LexerCommand::Kind::Skip || kind == LexerCommand::Kind::Hide;
    });
    result_.texts.push_back(
        {side.is_old, is_skipped || side[id].is_ignored ? SymbolId(kNone) : side[id].terminal, *finding.text});
  }

  /// By terminal. Patterns that are only ignored go by definition, and what is left of those in their order.
  void pair_entries() {
    std::multimap<std::pair<uint32_t, std::string>, EntryId> unpaired;
    const auto place_of = [&](const LexerSide& side, EntryId id) {
      return std::pair(number_of(side, side[id].terminal), side[id].terminal == kNone ? key_of(side, id) : "");
    };
    for (const EntryId id : new_.tried) unpaired.emplace(place_of(new_, id), id);
    std::vector<EntryId> left;
    for (const EntryId id : old_.tried) {
      if (const auto partner = unpaired.extract(place_of(old_, id))) {
        partners_.emplace_back(id, partner.mapped());
      } else {
        left.push_back(id);
      }
    }
    for (const EntryId id : left) {
      const auto partner = old_[id].terminal == kNone ? unpaired.lower_bound({kNone, ""}) : unpaired.end();
      if (partner == unpaired.end()) {
        note_unpaired(old_, id);
      } else {
        partners_.emplace_back(id, unpaired.extract(partner).mapped());
      }
    }
    for (const auto& [place, id] : unpaired) note_unpaired(new_, id);
    std::ranges::sort(partners_);
  }

  void note_unpaired(LexerSide& side, EntryId id) {
    if (!wants_texts()) return tell(side, id, {});
    if (side.automaton.contest != TokenAutomaton::Contest::Longest)
      return tell(side, id, side.search.shared_text(id, id));
    // A token that never wins changes nothing.
    const TokenSearch::Standing standing = side.search.standing_of(id);
    if (!standing.is_hidden() || !side[id].is_exact) tell(side, id, standing.won);
  }

  void compare_partners(EntryId one, EntryId other) {
    const auto treatment = [](const TokenEntry& entry) {
      return std::tuple(entry.mode, entry.traits, entry.is_ignored);
    };
    if (treatment(old_[one]) != treatment(new_[other])) {
      tell(old_, one, wants_texts() ? old_.search.shared_text(one, one) : TextFinding{});
      tell(new_, other, wants_texts() ? new_.search.shared_text(other, other) : TextFinding{});
    }
    if (old_.literals[one] ? old_.literals[one] == new_.literals[other] : key_of(old_, one) == key_of(new_, other))
      return;
    result_.are_alike &= old_[one].is_exact && new_[other].is_exact && wants_texts();
    if (!wants_texts()) return;
    find_difference(old_, one, new_, other);
    find_difference(new_, other, old_, one);
  }

  std::vector<std::pair<LexerCommand::Kind, uint32_t>> commands_at(const LexerSide& side, DfaPlace place) const {
    std::vector<std::pair<LexerCommand::Kind, uint32_t>> commands;
    for (const uint32_t number : place.dfa->commands(place.state)) {
      const TokenAutomaton::Command& command = side.automaton.commands[number];
      commands.emplace_back(command.kind, command.kind == LexerCommand::Kind::SetType
                                              ? number_of(side, command.argument)
                                              : command.argument);
    }
    return commands;
  }

  /// A text that `id` matches, and that its partner does not, or with other commands.
  void find_difference(LexerSide& side, EntryId id, LexerSide& other_side, EntryId partner) {
    const TextFinding difference = side.search.find(
        side.search.start_of(id), other_side.search.start_of(partner), [&](DfaPlace own, DfaPlace other) {
          const bool differs =
              own.has_match() && (!other.has_match() || commands_at(side, own) != commands_at(other_side, other));
          return differs ? Look::Found : Look::GoOn;
        });
    if (difference.proves_none()) return;
    tell(side, id, difference);
    if (!difference.text) return;
    // Another token may take the shortest such text, and leave a longer one.
    const std::string& shortest = *difference.text;
    const std::string plain = side.search.completion_of(id).text.value_or(shortest);
    for (const std::string& longer : {plain + shortest, plain + shortest + plain, shortest + shortest}) {
      if (wants_texts() && side.search.matches(id, longer) && !other_side.search.matches(partner, longer))
        tell(side, id, {longer});
    }
  }

  void compare_order() {
    const bool heeds_prefixes = old_.automaton.contest == TokenAutomaton::Contest::First;
    for (auto first = partners_.begin(); first != partners_.end() && budget_.spend((partners_.end() - first) / 8);
         ++first) {
      for (auto later = first + 1; later != partners_.end(); ++later) {
        const auto [one, other] = std::pair(first->first, later->first);
        // Lark lets a string win through a pattern only at equal priority.
        const bool tie_alike = (old_[one].priority == old_[other].priority) ==
                               (new_[first->second].priority == new_[later->second].priority);
        if ((first->second < later->second && tie_alike) || old_[one].mode != old_[other].mode) continue;
        if (are_literals_apart(one, other)) continue;
        if (!wants_texts()) return tell(old_, one, {});
        if (heeds_prefixes) {
          find_prefix(one, other);
          find_prefix(other, one);
        } else if (const TextFinding shared = old_.search.shared_text(one, other);
                   !shared.proves_none() || both_match_nothing(one, other)) {
          tell(old_, one, shared);
          tell(new_, later->second, shared);
        }
      }
    }
  }

  /// Whether neither is the start of the other, in any case.
  bool are_literals_apart(EntryId one, EntryId other) const {
    if (!old_.literals[one] || !old_.literals[other]) return false;
    const auto [left, right] =
        std::ranges::mismatch(old_.literals[one]->text, old_.literals[other]->text, {}, to_lower, to_lower);
    return left != old_.literals[one]->text.end() && right != old_.literals[other]->text.end();
  }

  bool both_match_nothing(EntryId one, EntryId other) {
    return old_.search.matches(one, "") && old_.search.matches(other, "");
  }

  void find_prefix(EntryId longer, EntryId shorter) {
    const TextFinding prefix = old_.search.prefix_of(longer, shorter);
    if (prefix.proves_none()) return;
    tell(old_, shorter, prefix);
    if (prefix.text) tell(old_, longer, old_.search.completion_of(longer, *prefix.text));
  }

  bool tokens_compete_;
  const TerminalPairing& pairing_;
  StepBudget& budget_;
  std::u32string alphabet_;
  LexerSide old_;
  LexerSide new_;
  /// Old and new entries, in the old order.
  std::vector<std::pair<EntryId, EntryId>> partners_;
  LexerComparison result_;
};

}  // namespace

LexerComparison compare_lexers(ComparedLexer old_side, ComparedLexer new_side, const TerminalPairing& pairing,
                               StepBudget& budget) {
  const bool old_reads_names = old_side.language.lexer().automaton() == nullptr;
  const bool new_reads_names = new_side.language.lexer().automaton() == nullptr;
  if (old_reads_names || new_reads_names) return {.are_alike = old_reads_names && new_reads_names};
  return LexerComparer(old_side, new_side, pairing, budget).compare();
}

}  // namespace earley::inline workbench
