#pragma once

#include <string>

namespace earley {

/// Readies the main thread's heap for the model of the grammar at `path`.
void prepare_heap_for_grammar(const std::string& path);

}  // namespace earley
