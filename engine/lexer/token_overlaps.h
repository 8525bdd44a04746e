// Which tokens can claim the same text, decided on their automaton.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/lexer/token_search.h"

namespace earley::inline lexer {

/// Where a token is not exact, a text here may turn out not to be one of its own. For one thread.
class TokenOverlaps {
 public:
  /// One text for each token of a run.
  using Texts = std::vector<std::string>;

  /// Refers to both. It spends half of the budget at most, now and later together, and leaves out what that does not
  /// reach.
  TokenOverlaps(const TokenAutomaton& automaton, StepBudget& budget);

  /// False if no token's text is the start of another token's, or of one more of its own. Then no text has two cuts.
  bool are_possible() const { return are_possible_ || !has_steps(); }
  bool may_share_a_text() const { return !shared_.empty() || !has_steps(); }

  /// The terminals that share a text with this one, each with a shortest such text.
  const std::map<SymbolId, std::string>& shared_with(SymbolId terminal) const;

  /// Ways to write these terminals, with nothing between them, so that the text can also be cut at other places or be
  /// ignored. `12ab` is one `[0-9a-f]{4}`, and also a number and a word. `1` `2x` is also `12` `x`.
  const std::vector<Texts>& recuttable_texts(std::span<const SymbolId> run);

 private:
  struct Spelled {
    /// In lower case.
    std::string folded;
    EntryId entry;
    TokenAutomaton::Literal literal;
  };

  bool has_steps() const { return budget_.spent() < last_step_ && !budget_.exhausted(); }
  SymbolId terminal_of(EntryId entry) const { return automaton_.entries[entry].terminal; }
  void compare_literals(std::span<const Spelled> literals);
  void compare(EntryId pattern, EntryId other);
  bool can_go_on(EntryId pattern);
  void add_rivals(EntryId one, EntryId other);
  void add_shared(EntryId one, EntryId other, const std::string& text);
  void find_recuttable_texts(std::span<const EntryId> run, std::vector<Texts>& found);

  const TokenAutomaton& automaton_;
  StepBudget& budget_;
  uint64_t last_step_;
  TokenSearch search_;
  bool are_possible_ = false;
  /// All entries, the patterns first.
  std::vector<EntryId> tokens_;
  /// For each terminal that has some: the entries that match the start of its texts, or whose start it matches.
  std::map<SymbolId, std::vector<EntryId>> rivals_;
  std::map<SymbolId, EntryId> entry_of_;
  std::map<SymbolId, std::map<SymbolId, std::string>> shared_;
  std::map<SymbolId, std::vector<Texts>> ignorable_;
  std::map<std::vector<SymbolId>, std::vector<Texts>> recuttable_;
};

}  // namespace earley::inline lexer
