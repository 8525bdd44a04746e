// Whether each rule is ambiguous: by a witness that was parsed and has two trees, or by a named proof.
// Symbols and productions are numbered as in Language::grammar(), and a result is valid for that language only.
#pragma once

#include <array>
#include <functional>

#include "engine/ambiguity/conflicts/conflicts.h"
#include "engine/analysis/language.h"
#include "engine/base/side_by_side.h"
#include "engine/earley/tree.h"

namespace earley::inline ambiguity {

enum class Verdict : uint8_t { Unknown, Ambiguous, Unambiguous, Resolved };

std::string_view name_of(Verdict verdict);

struct Witness {
  /// The rule that it is parsed from.
  SymbolId rule = kNone;
  std::vector<SymbolId> tokens;
  /// Something to paste, or nothing if no text lexes to the tokens.
  std::optional<std::string> text;

  /// The text, or else the tokens as the grammar spells them.
  std::string shown(const Grammar& grammar) const;
};

/// One of the places in the grammar that compete for a witness.
struct Competitor {
  /// Of the source rule, or of a group or repetition in it; for a dangling else or an attachment, possibly of a rule
  /// below.
  ProductionId production = kNone;
  /// The alternative, or the part of it that competes.
  Location where;
};

struct Cause {
  enum class Kind : uint8_t {
    Precedence,               ///< Two operator alternatives, either of which can be the outer one.
    Associativity,            ///< One operator alternative that nests to the left and to the right.
    DanglingElse,             ///< The short form, then the long one. With an optional tail, both are one alternative.
    Attachment,               ///< A trailing phrase that fits an inner and an outer phrase.
    Coordination,             ///< A conjunction whose reach is open.
    EmptyNeighbours,          ///< Two parts of an alternative, either of which can be the empty one.
    OverlappingNeighbours,    ///< Two parts of an alternative that can both take the same text.
    NullableRepetition,       ///< A `*`, `+` or `?` over something that can be empty.
    DuplicateAlternatives,    ///< The first, then its copy.
    OverlappingAlternatives,  ///< Two different alternatives that match the same text.
    Cycle,                    ///< The rule derives itself.
  };

  Kind kind = Kind::OverlappingAlternatives;
  /// A few words for a lens: "missing precedence".
  std::string title;
  /// One plain-text clause in the author's names, with no full stop.
  std::string explanation;
  /// One or two.
  std::vector<Competitor> competitors;
};

/// Why a source is ambiguous.
struct Flaw {
  Cause cause;
  /// Two trees of the witness that differ at the root, helpers included. Token i has the span [i, i + 1).
  std::array<Tree, 2> trees;
  /// By token: its text, or its name where it has none to show.
  std::vector<std::string> words;
  /// The trees, bracketed where they differ: "1 + (2 * 3)". They never look alike.
  std::array<std::string, 2> readings;
  /// Where the notation's own idiom picks one of the two: a clause that names the winner. Otherwise empty.
  std::string settled;
};

struct RuleVerdict {
  Verdict verdict = Verdict::Unknown;
  /// A phrase. For a proof, its name ("LALR(1)"); for Unknown, how far the search went, or what stands in the way.
  std::string reason;
  /// For Ambiguous: the source that it inherits from, or itself.
  SymbolId source = kNone;
  /// For Ambiguous: from this rule. An heir's has no text, unless it is the grammar's verdict.
  std::optional<Witness> witness;
  /// For a source that an entry reaches: its witness within a whole sentence.
  std::optional<Witness> sentence;
  /// For a source only.
  std::optional<Flaw> flaw;

  bool is_source() const { return flaw.has_value(); }
};

/// A text that the lexer can cut in two ways, both of which parse.
struct TokenAmbiguity {
  /// The rule that it is parsed from.
  SymbolId rule = kNone;
  std::string text;
  /// Spans are in `text`.
  std::array<std::vector<Token>, 2> cuts;
  /// The first terminal of each cut that the other cut does not have in that place.
  std::array<SymbolId, 2> terminals{kNone, kNone};
  /// As in Flaw.
  std::string settled;
};

struct Verdicts {
  /// Over all entries. Its witness is a whole sentence.
  RuleVerdict grammar;
  /// By symbol. Only those of Rule symbols are set.
  std::vector<RuleVerdict> rules;
  /// With any of these, a lens must not show a bare "unambiguous".
  std::vector<TokenAmbiguity> token_ambiguities;
  /// Those of the tables of the author's tool. Only the final result has them.
  std::vector<ExplainedConflict> conflicts;
  /// `ambiguous-rule`, `ambiguous-token` and `conflict`, in the main file, for what no tag or %expect accepts.
  std::vector<Diagnostic> diagnostics;
  /// The work done.
  uint64_t steps = 0;
};

/// All unknown, for that reason.
Verdicts undecided(const Language& language, const std::string& reason);

/// Whether the verdicts show that no conflict of the tool's tables is an ambiguity.
bool proves_conflicts_harmless(const Language& language, const Verdicts& verdicts);

/// What earlier versions of one file taught, so that only the changed part is decided again. Safe to share between
/// threads. It holds the last version's findings only, and points into no Language.
class VerdictCache;
std::shared_ptr<VerdictCache> make_verdict_cache();

/// The steps that one second of a budget stands for. Explaining conflicts takes up to 40% more.
inline constexpr double kStepsPerSecond = 70e6;
inline constexpr double kLongestBudget = 1e6;

struct DecideOptions {
  /// Steps worth at most this many seconds on two cores. With 0, all is unknown.
  double budget = 1;
  std::stop_token stop;
  std::shared_ptr<VerdictCache> cache;
  /// Called on the calling thread between rounds, with the share of the budget that is spent. `so_far` is set when
  /// there are new findings, and lives for the call.
  std::function<void(double spent, const Verdicts* so_far)> on_progress;
  /// Whether to explain conflicts that get no warning, such as those that %expect names.
  bool explains_expected_conflicts = false;
  /// Without it, all runs on the calling thread. That takes up to twice as long, and gives the same result.
  SideBySide side_by_side;
};

/// The same language, budget and cache give the same result on every machine. When stopped, it
/// returns soon, with what it has.
Verdicts decide(const Language& language, const DecideOptions& options = {});

}  // namespace earley::inline ambiguity
