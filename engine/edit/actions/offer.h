// Code actions come in two steps. Offers are made on every cursor move, from what is already known; an offer's edits
// are worked out and checked only when they are wanted.
#pragma once

#include <functional>

#include "engine/analysis/coverage.h"
#include "engine/edit/actions/flaws.h"
#include "engine/edit/names.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

struct Offer {
  enum class Kind : uint8_t { Fix, Extract, Inline, Rewrite, Sample };

  std::string title;
  Kind kind = Kind::Fix;
  /// What it is about. With the title, it tells this offer from all others for one version of the file.
  Span subject;
  /// Of the diagnostics in `subject` that it answers, or empty.
  std::string_view code;
  /// It refers to the EditContext.
  std::function<Change(const std::stop_token&)> make;
  /// It seldom fails its check, so it may be shown before it is made.
  bool can_wait = false;
  bool is_preferred = false;
  /// A rule that it removes. Only the caller can know whether a grammar that imports this one needs it.
  RuleId removes = kNone;
};

using Offers = std::vector<Offer>;

/// The `make` of an offer that needs no check.
inline auto ready(Edits edits) {
  return [edits = std::move(edits)](const std::stop_token&) { return Change{edits}; };
}

/// What is known of one version of a file, beyond its text.
struct Knowledge {
  std::span<const SampleResult> samples;
  Coverage coverage;
  std::vector<KnownFlaw> flaws;
  /// What the samples were run with, to run them again after a rewrite.
  SampleOptions sample_options;
  std::optional<LexerKind> preferred_lexer;
};

/// One version of a file, ready to make offers on.
struct EditContext {
  EditContext(const NameIndex& names, Knowledge knowledge) : index(names), known(std::move(knowledge)) {}

  const NameIndex& index;
  const Language& language = index.language();
  const Syntax& syntax = index.syntax();
  const WrittenFile& file = index.written_file();
  const FileStyle& style = index.style();
  const Knowledge known;
};

inline bool overlap(Span one, Span other) { return one.begin <= other.end && other.begin <= one.end; }

/// All that can be done at a cursor or with a selection. The best fixes come first.
Offers offers_at(const EditContext& context, Span selection);

// Its parts.
void offer_symbol_fixes(const EditContext& context, Span selection, Offers& offers);
void offer_sample_actions(const EditContext& context, Span selection, Offers& offers);
void offer_covering_sample(const EditContext& context, Span selection, Offers& offers);
void offer_recursion_rewrites(const EditContext& context, Span selection, Offers& offers);
void offer_extraction(const EditContext& context, Span selection, Offers& offers);
void offer_inlining(const EditContext& context, Span selection, Offers& offers);
void offer_duplicate_removal(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_precedence(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_else_binding(const EditContext& context, const KnownFlaw& flaw, Offers& offers);
void offer_flaw_tags(const EditContext& context, const KnownFlaw& flaw, Offers& offers);

}  // namespace earley::editing
