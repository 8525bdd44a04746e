#include <utility>

#include "engine/edit/actions/offer.h"
#include "engine/edit/actions/part_edits.h"

namespace earley::editing {

void offer_duplicate_removal(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  if (flaw.suspects.size() != 2) return;
  const Suspect& copy = flaw.suspects[1];
  // The weights that are left would no longer add up.
  if (context.syntax.rules[copy.rule].alternatives[copy.alternative].weight) return;
  Edits edits = remove_choices(context, {&flaw.cause.competitors[1].production, 1});
  if (edits.empty()) return;
  Offer offer = fix_of(flaw, flaw.source, "Remove the duplicate alternative " + quoted_part(context, copy.span), {});
  finish_removal(context, {copy.span}, std::move(edits), offer);
  // A copy with a label or an action of its own must be the one that the tool passes over.
  offer.promise.level = Promise::Level::KeepsChoices;
  if (offer.promise.drops_action && !context.language.tool().picks_a_reading()) return;
  offer.is_preferred = true;
  offers.push_back(std::move(offer));
}

}  // namespace earley::editing
