#include "engine/ambiguity/proofs.h"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/text/display.h"

namespace earley::inline ambiguity {

std::string Proofs::name() const {
  constexpr std::array<std::string_view, Precedence> kNames{"having no sentence",
                                                            "LALR(1)",
                                                            "LR(1)",
                                                            "a deterministic parse of the text read backwards",
                                                            "a deterministic parse of the text read backwards",
                                                            "the overlap test",
                                                            "the noncanonical test",
                                                            "%dprec"};
  // A proof that needs more than LR tables must not name them: that would read as "this is LALR(1)".
  const bool needs_more = (bits_ & ~(1U << NoSentence | 1U << Lalr | 1U << Lr1 | 1U << Precedence)) != 0;
  std::vector<std::string> names;
  for (size_t method = 0; method < kNames.size(); ++method) {
    if ((method == Lalr && has(Lr1)) || (needs_more && method <= Lr1)) continue;
    if (has(static_cast<Method>(method)) && std::ranges::count(names, kNames[method]) == 0)
      names.emplace_back(kNames[method]);
  }
  return listed(names, "and") + (has(Precedence) ? " with the declared precedence" : "");
}

}  // namespace earley::inline ambiguity
