#include "engine/ambiguity/proofs.h"

#include <array>
#include <vector>

#include "engine/text/display.h"

namespace earley::inline ambiguity {

std::string Proofs::name() const {
  constexpr std::array<std::string_view, Precedence> kNames{"having no sentence",
                                                            "LALR(1)",
                                                            "LR(1)",
                                                            "LALR(1) from right to left",
                                                            "LR(1) from right to left",
                                                            "the overlap test",
                                                            "the noncanonical test"};
  std::vector<std::string> names;
  for (size_t method = 0; method < kNames.size(); ++method) {
    if (has(static_cast<Method>(method))) names.emplace_back(kNames[method]);
  }
  return listed(names, "and") + (has(Precedence) ? " with the declared precedence" : "");
}

}  // namespace earley::inline ambiguity
