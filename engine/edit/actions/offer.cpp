#include "engine/edit/actions/offer.h"

#include <algorithm>

namespace earley::editing {
namespace {

bool is_at(const KnownFlaw& flaw, Span selection) {
  return overlap(flaw.name, selection) ||
         std::ranges::any_of(flaw.suspects, [&](const Suspect& suspect) { return overlap(suspect.span, selection); });
}

void offer_flaw_fixes(const Workpiece& work, const KnownFlaw& flaw, Offers& offers) {
  switch (flaw.kind) {
    case Cause::Kind::Precedence:
    case Cause::Kind::Coordination:
    case Cause::Kind::Associativity: offer_precedence(work, flaw, offers); break;
    case Cause::Kind::DanglingElse: offer_else_binding(work, flaw, offers); break;
    case Cause::Kind::DuplicateAlternatives: offer_duplicate_removal(work, flaw, offers); break;
    default: break;
  }
  offer_flaw_tags(work, flaw, offers);
}

}  // namespace

Offers offers_at(const Workpiece& work, Span selection) {
  Offers offers;
  offer_symbol_fixes(work, selection, offers);
  for (const KnownFlaw& flaw : work.known.flaws) {
    if (is_at(flaw, selection)) offer_flaw_fixes(work, flaw, offers);
  }
  offer_sample_actions(work, selection, offers);
  offer_covering_sample(work, selection, offers);
  offer_extraction(work, selection, offers);
  offer_inlining(work, selection, offers);
  offer_recursion_rewrites(work, selection, offers);
  return offers;
}

}  // namespace earley::editing
