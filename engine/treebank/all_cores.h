#pragma once

#include <cstddef>
#include <functional>

#include "engine/base/side_by_side.h"

namespace earley::inline treebank {

/// Runs a job for each number in [begin, end). They share nothing. Without `side_by_side` they take turns.
inline void for_each_side_by_side(const SideBySide& side_by_side, size_t begin, size_t end,
                                  const std::function<void(size_t)>& job) {
  if (side_by_side && end - begin > 1) {
    const size_t middle = begin + (end - begin) / 2;
    side_by_side([&] { for_each_side_by_side(side_by_side, begin, middle, job); },
                 [&] { for_each_side_by_side(side_by_side, middle, end, job); });
  } else {
    for (size_t index = begin; index < end; ++index) job(index);
  }
}

}  // namespace earley::inline treebank
