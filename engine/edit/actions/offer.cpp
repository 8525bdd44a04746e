#include "engine/edit/actions/offer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/edit/actions/cuts.h"
#include "engine/edit/actions/rewrite_check.h"
#include "engine/edit/actions/scanner_offer.h"
#include "engine/grammar/relations.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

constexpr uint32_t kMostItemsForQuickCheck = 2'000;

/// What the proofs for one flaw may take, and those for all flaws of a selection.
constexpr uint64_t kStepsForFixesOfFlaw = 800'000;
constexpr uint64_t kStepsForFixesOfSelection = 3'000'000;
/// For drafting a rule anew.
constexpr uint64_t kStepsPerRedraftedByte = 10;
/// A longer menu helps nobody.
constexpr size_t kMostFlawsInMenu = 256;
constexpr size_t kMostTaggedFlawsOfRule = 8;

bool is_at(const KnownFlaw& flaw, Span selection) {
  return overlap(flaw.name, selection) ||
         std::ranges::any_of(flaw.suspects, [&](const Suspect& suspect) { return overlap(suspect.span, selection); });
}

void offer_for_flaws(const EditContext& context, Span selection, Offers& offers) {
  // One edit often fixes several flaws.
  std::set<std::pair<RuleId, std::string>> offered;
  std::map<RuleId, size_t> flaws_of_rule;
  uint64_t steps = 0;
  size_t count = 0;
  for (const KnownFlaw& flaw : context.known.flaws) {
    if (!is_at(flaw, selection)) continue;
    const size_t first = offers.size();
    for (Offer& fix : steps < kStepsForFixesOfSelection ? fixes_of(context, flaw, steps) : Offers()) {
      if (offered.emplace(flaw.source, fix.title).second) offers.push_back(std::move(fix));
    }
    if (++flaws_of_rule[flaw.source] <= kMostTaggedFlawsOfRule) offer_flaw_tags(context, flaw, offers);
    if (offers.size() > first && ++count == kMostFlawsInMenu) return;
  }
}

}  // namespace

const Graph& EditContext::uses() const {
  std::call_once(uses_once_, [this] { uses_ = uses_of_symbols(language.grammar()); });
  return uses_;
}

Offers fixes_of(const EditContext& context, const KnownFlaw& flaw, uint64_t& steps) {
  Offers fixes;
  switch (flaw.cause.kind) {
    case Cause::Kind::Precedence:
    case Cause::Kind::Coordination:
    case Cause::Kind::Associativity: offer_precedence(context, flaw, fixes); break;
    case Cause::Kind::DanglingElse: offer_else_binding(context, flaw, fixes); break;
    case Cause::Kind::DuplicateAlternatives: offer_duplicate_removal(context, flaw, fixes); break;
    default: offer_flatter_repetition(context, flaw, fixes); break;
  }
  StepBudget budget(kStepsForFixesOfFlaw);
  if (fixes.empty() || flaw.cause.kind == Cause::Kind::DanglingElse) {
    // To cut the keyword's own use would keep the tree, but that is the tree which its author does not want.
    const bool wants_other_tree = flaw.harm == Harm::SwallowsKeyword;
    if (wants_other_tree) offer_keyword_reservations(context, flaw, budget, fixes);
    if (!offer_cut(context, flaw, ToolTrees::Kept, budget, fixes)) {
      if (!wants_other_tree) offer_keyword_reservations(context, flaw, budget, fixes);
      offer_cut(context, flaw, ToolTrees::MayChange, budget, fixes);
    }
  }
  if (fixes.empty() || flaw.cause.kind != Cause::Kind::DanglingElse) offer_shift_declaration(context, flaw, fixes);
  for (Offer& fix : fixes) fix.is_preferred &= &fix == &fixes.front();
  steps += budget.spent() + kStepsPerRedraftedByte * context.syntax.rules[flaw.source].definitions.front().whole.size();
  return fixes;
}

Offers offers_for(const EditContext& context, const KnownFlaw& flaw) {
  uint64_t steps = 0;
  Offers offers = fixes_of(context, flaw, steps);
  offer_flaw_tags(context, flaw, offers);
  return offers;
}

Offers offers_at(const EditContext& context, Span selection) {
  Offers offers;
  offer_diagnostic_fixes(context, selection, offers);
  offer_symbol_fixes(context, selection, offers);
  offer_for_flaws(context, selection, offers);
  offer_dead_alternative_fixes(context, selection, offers);
  offer_sample_actions(context, selection, offers);
  offer_scanners(context, selection, offers);
  offer_covering_sample(context, selection, offers);
  offer_extraction(context, selection, offers);
  offer_inlining(context, selection, offers);
  offer_right_recursion_rewrites(context, selection, offers);
  offer_left_recursion_rewrites(context, selection, offers);
  offer_left_factoring(context, selection, offers);
  for (Offer& offer : offers)
    offer.can_wait |= offer.promise.level >= Promise::Level::KeepsSentences && !is_quick_to_check(context);
  return offers;
}

Change carry_out(const EditContext& context, const Offer& offer, const std::stop_token& stop) {
  Change drafted = offer.draft(stop);
  if (drafted.is_refused() || offer.promise.level == Promise::Level::OnlyTags) return drafted;
  return check_rewrite(context, std::move(drafted.edits), offer.promise, stop);
}

std::string objection_of_importers(const EditContext& context, const Promise& promise, Neighbours neighbours) {
  const std::string& path = context.language.file().path();
  const auto complaint = [](std::string_view rule, std::string_view what, const std::string& file) {
    return fmt::format("{} is {} in {} too.", quoted_excerpt(rule), what, printable(file));
  };
  for (const std::string& rule : promise.reshapes) {
    const Name* const name = context.index.find(rule);
    if (name == nullptr) {
      for (const NameIndex* const other : neighbours) {
        if (other->file_at(path) != kNone && other->find(rule) != nullptr)
          return complaint(rule, "a name", other->language().file().path());
      }
      continue;
    }
    // An importer that overrides a rule would not override a copy of its text.
    const bool is_removed = std::ranges::count(promise.removes, name->rule) > 0;
    for (const Reference& place : references(context.index, *name, neighbours)) {
      const bool is_overridden = place.occurrence->role == Occurrence::Role::Definition && name->rule != promise.rule;
      if (place.file().path() != path && (is_removed || is_overridden))
        return complaint(rule, is_overridden ? "defined" : "used", place.file().path());
    }
  }
  return "";
}

bool is_quick_to_check(const EditContext& context) {
  return context.language.grammar().item_count() <= kMostItemsForQuickCheck;
}

Offer fix_of(const KnownFlaw& flaw, RuleId rule, std::string title, Edits edits) {
  return {.title = std::move(title),
          .subject = flaw.name,
          .code = "ambiguous-rule",
          .draft = ready(std::move(edits)),
          .promise = {.level = Promise::Level::KeepsSentences, .rule = rule, .fixes = &flaw},
          .flaw = &flaw};
}

void offer_diagnostic_fixes(const EditContext& context, Span selection, Offers& offers) {
  for (const Diagnostic& diagnostic : context.known.diagnostics) {
    if (diagnostic.where.file != kMainFile || !overlap(diagnostic.where.span, selection)) continue;
    for (const Fix& fix : diagnostic.fixes) {
      offers.push_back({.title = fix.title,
                        .subject = diagnostic.where.span,
                        .code = diagnostic.code,
                        .draft = ready(fix.edits),
                        .promise = {.level = Promise::Level::KeepsSamples, .mends = &diagnostic},
                        .is_preferred = &fix == &diagnostic.fixes.front()});
    }
  }
}

}  // namespace earley::editing
