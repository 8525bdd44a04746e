#include "engine/edit/actions/offer.h"

#include <algorithm>

namespace earley::editing {
namespace {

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
  offer_symbol_fixes(context, selection, offers);
  for (const KnownFlaw& flaw : context.known.flaws) {
    if (is_at(flaw, selection)) offer_flaw_fixes(context, flaw, offers);
  }
  offer_sample_actions(context, selection, offers);
  offer_covering_sample(context, selection, offers);
  offer_extraction(context, selection, offers);
  offer_inlining(context, selection, offers);
  offer_recursion_rewrites(context, selection, offers);
  return offers;
}

}  // namespace earley::editing
