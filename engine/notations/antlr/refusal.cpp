#include "engine/notations/antlr/refusal.h"

#include <fmt/core.h>

#include <utility>

#include "engine/frontend/refusals.h"

namespace earley::antlr {

std::string_view name_of(Version version) { return version == Version::Four ? "ANTLR 4" : "ANTLR 3"; }

Diagnostic& Objections::refuse(ErrorNumber number, Location where, std::string_view cause, std::string_view advice) {
  const std::string message = fmt::format("{} ({} error {}).{}{}", cause, name_of(version_), number.in(version_),
                                          advice.empty() ? "" : " ", advice);
  return add(refusal(where, message), number.in(version_) != 0);
}

Diagnostic& Objections::warn(Location where, std::string message) {
  return add(no_effect(where, std::move(message)), true);
}

Diagnostic& Objections::add(Diagnostic diagnostic, bool counts) {
  if (counts && found_->size() < kMaxObjections) return found_->emplace_back(std::move(diagnostic));
  return left_out_ = std::move(diagnostic);
}

}  // namespace earley::antlr
