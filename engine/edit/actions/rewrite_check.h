#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// What a rewrite must do, beyond keeping the comments, the actions, each sample's acceptance and, as far as a bounded
/// search can tell, the sentences of `rule` and of the start symbol.
struct Promise {
  RuleId rule = kNone;
  /// Its witness is left with one parse.
  const KnownFlaw* fixes = nullptr;
  /// It is a refactoring: each sample keeps its number of parses, and yacc's tables get no more conflicts.
  bool keeps_counts = false;
};

/// The edits, if the file that they make keeps the promise.
Change check_rewrite(const EditContext& context, Edits edits, const Promise& promise, const std::stop_token& stop);

/// The `make` of an offer that has its edits, and has yet to check them.
inline auto checked(const EditContext& context, Edits edits, Promise promise) {
  return [&context, edits = std::move(edits), promise](const std::stop_token& stop) {
    return check_rewrite(context, edits, promise, stop);
  };
}

/// An offer to fix a flaw, as seen from `rule`: the source, or a rule above it that it is part of.
Offer fix_of(const EditContext& context, const KnownFlaw& flaw, RuleId rule, std::string title, Edits edits);

}  // namespace earley::editing
