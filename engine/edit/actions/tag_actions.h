#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// Writes one of a sample's trees as its `@tree`, in place of any that it has. The sample is no `file=`.
Change record_tree(const EditContext& context, const SampleResult& result, const Tree& chosen);

}  // namespace earley::editing
