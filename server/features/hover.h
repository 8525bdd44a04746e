// The parts of the hover. An editor shows about 13 lines before it scrolls, so each puts its conclusion first.
#pragma once

#include "server/features/markup.h"
#include "server/render/tree_view.h"
#include "server/workspace/context.h"

namespace earley::inline features {

/// Returns the word of the sample that the cursor is on, if it is on one.
std::optional<Span> describe_sample(const Context& context, const Document& document, const Sample& sample,
                                    uint32_t offset, Markup& markup);

enum class HoveredPlace : uint8_t { Definition, Use };
void describe_rule(const Context& context, const Document& document, RuleId rule, HoveredPlace place, Markup& markup);

/// As a picture for a client that has asked for them, else as text.
void add_trees(const Context& context, std::span<const TreeView> views, Markup& markup);

}  // namespace earley::inline features
