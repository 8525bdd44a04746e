#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// `@scanner FILE` for each flex file beside a grammar that has none. It is offered among the declarations, on a token
/// and on a sample.
void offer_scanners(const EditContext& context, Span selection, Offers& offers);

}  // namespace earley::editing
