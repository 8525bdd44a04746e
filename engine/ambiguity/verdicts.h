// Whether each rule is ambiguous: by a witness that was parsed and has two trees, or by a named proof.
// Symbols and productions are numbered as in Language::grammar(), and a result is valid for that language only.
#pragma once

#include <array>
#include <functional>

#include "engine/ambiguity/conflicts/conflicts.h"
#include "engine/analysis/causes/causes.h"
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

/// What a flaw costs its author, the worst first.
enum class Harm : uint8_t {
  LosesSentence,     ///< The tool's default choice makes it reject a sentence of the grammar.
  SwallowsKeyword,   ///< The tool takes a keyword for a name.
  NeverWins,         ///< One of the alternatives is of no use.
  GroupsByAccident,  ///< Nothing says how operators group.
  Open,              ///< Either reading may be the one that is meant.
  // The rest are only information.
  Settled,   ///< The tool chooses as anyone would want.
  Doubtful,  ///< It rests on code that we cannot run, or no text lexes to its witness.
};
/// "loses-sentence", "settled".
std::string_view name_of(Harm harm);

/// A keyword of a witness that one tree takes for a name.
struct KeywordAsName {
  /// Its place in the witness.
  uint32_t token = 0;
  size_t side = 0;
  /// The lowest rule or group above it that stands for names.
  SymbolId names = kNone;
};

/// One choice that the grammar leaves open. A rule can have many, and one can show in many rules.
struct Flaw {
  enum class Acceptance : uint8_t { None, RuleTag, FlawTag, Expectation };

  /// A hash of what competes. It has no place and no number in it, so it outlasts edits elsewhere.
  uint64_t id = 0;
  Cause cause;
  /// Its rule is the one that the flaw is told at.
  Witness witness;
  /// The witness within a whole sentence, if an entry reaches the rule.
  std::optional<Witness> sentence;
  /// Two trees of the witness that differ at the root, helpers included. Token i has the span [i, i + 1).
  TreePair trees;
  /// By token: its text, or its name where it has none to show.
  std::vector<std::string> words;
  /// The trees, bracketed where they differ: "1 + (2 * 3)". They never look alike.
  std::array<std::string, 2> readings;
  /// The tree that the author's tool builds. Where that is known, it is put first.
  std::optional<size_t> chosen;
  std::optional<KeywordAsName> keyword;
  Harm harm = Harm::Open;
  /// For information: a clause that says why it is no warning. Otherwise empty.
  std::string settled;
  Acceptance acceptance = Acceptance::None;
  /// The other rules that it makes sources.
  std::vector<SymbolId> echoes;
  /// Flaws that have one of these hashes in common are mended together, so they share a warning.
  std::vector<uint64_t> kin;

  SymbolId rule() const { return witness.rule; }
  bool is_accepted() const { return acceptance != Acceptance::None; }
  Severity severity() const { return harm < Harm::Settled ? Severity::Warning : Severity::Information; }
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
  /// For a source only: its worst flaw, which `witness` shows.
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
  /// The worst first.
  std::vector<Flaw> flaws;
  /// With any of these, a lens must not show a bare "unambiguous".
  std::vector<TokenAmbiguity> token_ambiguities;
  /// Those of the tables of the author's tool. Only the final result has them.
  std::vector<ExplainedConflict> conflicts;
  /// For each `@ambiguous(only)` that accepts nothing. They are among `diagnostics` too.
  std::vector<Diagnostic> unused_tags;
  /// As ToolBuild::warns_of_conflicts.
  bool warns_of_conflicts = false;
  /// `ambiguous-rule`, `ambiguous-token` and `conflict`, in the main file, for what no tag or %expect accepts. The
  /// worst first.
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
