#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/samples.h"

namespace earley::editing {

/// By index in Verdicts::flaws: the titles of the fixes that pass their check. It is given the index of each flaw
/// before it starts on it.
std::vector<std::vector<std::string>> checked_fixes(const Language& language, const Verdicts& verdicts,
                                                    std::span<const SampleResult> samples,
                                                    const SampleOptions& sample_options,
                                                    const std::function<void(size_t)>& on_progress);

}  // namespace earley::editing
