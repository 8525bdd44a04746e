// Code actions come in two steps. Offers are made on every cursor move, from what is already known; an offer's edits
// are worked out and checked only when they are wanted.
#pragma once

#include <functional>
#include <mutex>

#include "engine/analysis/coverage.h"
#include "engine/base/graph.h"
#include "engine/base/step_budget.h"
#include "engine/edit/actions/flaws.h"
#include "engine/edit/names.h"
#include "engine/edit/navigation.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

/// What an edit promises. `carry_out` holds it to that.
struct Promise {
  /// Each includes those before it.
  enum class Level : uint8_t {
    /// It writes only tags that play no part in building the grammar.
    OnlyTags,
    /// The tool has no new objection, and no comment or action is lost.
    Builds,
    /// No sample that passes would fail.
    KeepsSamples,
    /// Each rule keeps its sentences, none gets more parses, and the tool's parser loses none.
    KeepsSentences,
    /// The tool builds the same tree of each sentence.
    KeepsChoices,
    /// Each sentence keeps its number of parses, its chosen reading and its tree. The tables get no more conflicts.
    KeepsTrees,
  };

  Level level = Level::Builds;
  /// The rule that it changes, from KeepsSentences on.
  RuleId rule = kNone;
  /// The rules whose nodes may come or go in a tree.
  std::vector<std::string> reshapes;
  /// Rules that lose sentences on purpose, such as `product: expr "*" expr` once its operands bind tighter.
  std::vector<std::string> narrows;
  /// Rules that it removes.
  std::vector<RuleId> removes;
  /// Keywords that it no longer takes for names, so that sentences with one may be lost.
  std::vector<SymbolId> reserves;
  /// It removes a part that has an action, and its title says so.
  bool drops_action = false;
  /// Each sentence that shows it loses a reading.
  const KnownFlaw* fixes = nullptr;
  /// It goes away.
  const Diagnostic* mends = nullptr;
  /// What else must hold of the result. It returns why that does not, or nothing.
  std::function<std::string(const Language& after)> objection;
};

struct Offer {
  enum class Kind : uint8_t { Fix, Extract, Inline, Rewrite, Sample };

  std::string title;
  Kind kind = Kind::Fix;
  /// What it is about. With the title, it tells this offer from all others for one version of the file.
  Span subject;
  /// Of the diagnostics in `subject` that it answers, or empty.
  std::string_view code;
  /// Its edits, not yet checked. It refers to the EditContext.
  std::function<Change(const std::stop_token&)> draft;
  Promise promise;
  /// It seldom fails its check, or the check is slow, so it may be shown before it is carried out.
  bool can_wait = false;
  bool is_preferred = false;
  /// The flaw that it fixes, keeps or accepts.
  const KnownFlaw* flaw = nullptr;
};

using Offers = std::vector<Offer>;

/// The `draft` of an offer that has its edits already.
inline auto ready(Edits edits) {
  return [edits = std::move(edits)](const std::stop_token&) { return Change{edits}; };
}

/// What is known of one version of a file, beyond its text.
struct Knowledge {
  std::span<const SampleResult> samples;
  Coverage coverage;
  std::vector<KnownFlaw> flaws;
  /// What the samples were run with, to run them again after a rewrite. Its loader also finds new imports.
  SampleOptions sample_options;
  /// The language's own, the tool's and the samples'.
  std::vector<Diagnostic> diagnostics;
};

/// One version of a file, ready to make offers on.
class EditContext {
 public:
  EditContext(const NameIndex& names, Knowledge knowledge) : index(names), known(std::move(knowledge)) {}

  const NameIndex& index;
  const Language& language = index.language();
  const Syntax& syntax = index.syntax();
  const WrittenFile& file = index.written_file();
  const FileStyle& style = index.style();
  const Knowledge known;

  /// As `uses_of_symbols`, built on first use.
  const Graph& uses() const;

 private:
  mutable std::once_flag uses_once_;
  mutable Graph uses_;
};

inline bool overlap(Span one, Span other) { return one.begin <= other.end && other.begin <= one.end; }

/// All that can be done at a cursor or with a selection. The best fixes come first.
Offers offers_at(const EditContext& context, Span selection);

/// Those that change the grammar so that the flaw is gone, the best first. Adds the work of finding them to `steps`.
Offers fixes_of(const EditContext& context, const KnownFlaw& flaw, uint64_t& steps);

/// With the tags that keep or accept it.
Offers offers_for(const EditContext& context, const KnownFlaw& flaw);

/// The offer's edits, if the file that they make keeps its promise. They include what the file's tags need to stay
/// true.
Change carry_out(const EditContext& context, const Offer& offer, const std::stop_token& stop);
/// Why a grammar that imports this one forbids an edit with that promise, as a sentence; or nothing.
std::string objection_of_importers(const EditContext& context, const Promise& promise, Neighbours neighbours);
/// Whether the grammar is so small that a user does not notice the checks of a few offers.
bool is_quick_to_check(const EditContext& context);

// The parts of `offers_at`.
/// An offer to fix a flaw, as seen from `rule`: the source, or a rule above it that it is part of.
Offer fix_of(const KnownFlaw& flaw, RuleId rule, std::string title, Edits edits);
void offer_diagnostic_fixes(const EditContext& context, Span selection, Offers& offers);
void offer_left_recursion_rewrites(const EditContext& context, Span selection, Offers& offers);
void offer_left_factoring(const EditContext& context, Span selection, Offers& offers);
void offer_symbol_fixes(const EditContext& context, Span selection, Offers& offers);
void offer_sample_actions(const EditContext& context, Span selection, Offers& offers);
void offer_covering_sample(const EditContext& context, Span selection, Offers& offers);
void offer_right_recursion_rewrites(const EditContext& context, Span selection, Offers& offers);
void offer_extraction(const EditContext& context, Span selection, Offers& offers);
void offer_inlining(const EditContext& context, Span selection, Offers& offers);
void offer_duplicate_removal(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_precedence(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_else_binding(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_shift_declaration(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_flatter_repetition(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_keyword_reservations(const EditContext& context, const KnownFlaw& flaw, StepBudget& budget, Offers& offers);
void offer_dead_alternative_fixes(const EditContext& context, Span selection, Offers& offers);
void offer_flaw_tags(const EditContext& context, const KnownFlaw& flaw, Offers& offers);

}  // namespace earley::editing
