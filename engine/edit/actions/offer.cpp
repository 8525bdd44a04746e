#include "engine/edit/actions/offer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/actions/rewrite_check.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

constexpr uint32_t kMostItemsForQuickCheck = 2'000;

bool is_at(const KnownFlaw& flaw, Span selection) {
  return overlap(flaw.name, selection) ||
         std::ranges::any_of(flaw.suspects, [&](const Suspect& suspect) { return overlap(suspect.span, selection); });
}

void offer_flaw_fixes(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  switch (flaw.kind) {
    case Cause::Kind::Precedence:
    case Cause::Kind::Coordination:
    case Cause::Kind::Associativity: offer_precedence(context, flaw, offers); break;
    case Cause::Kind::DanglingElse: offer_else_binding(context, flaw, offers); break;
    case Cause::Kind::DuplicateAlternatives: offer_duplicate_removal(context, flaw, offers); break;
    default: break;
  }
  offer_flaw_tags(context, flaw, offers);
}

}  // namespace

Offers offers_at(const EditContext& context, Span selection) {
  Offers offers;
  offer_diagnostic_fixes(context, selection, offers);
  offer_symbol_fixes(context, selection, offers);
  for (const KnownFlaw& flaw : context.known.flaws) {
    if (is_at(flaw, selection)) offer_flaw_fixes(context, flaw, offers);
  }
  offer_sample_actions(context, selection, offers);
  offer_covering_sample(context, selection, offers);
  offer_extraction(context, selection, offers);
  offer_inlining(context, selection, offers);
  offer_right_recursion_rewrites(context, selection, offers);
  offer_left_recursion_rewrites(context, selection, offers);
  offer_left_factoring(context, selection, offers);
  for (Offer& offer : offers) offer.can_wait |= offer.kind == Offer::Kind::Rewrite && !is_quick_to_check(context);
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
  return {std::move(title),
          Offer::Kind::Fix,
          flaw.name,
          "ambiguous-rule",
          ready(std::move(edits)),
          {.level = Promise::Level::KeepsSentences, .rule = rule, .fixes = &flaw}};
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
