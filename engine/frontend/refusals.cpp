#include "engine/frontend/refusals.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/syntax/import_place.h"
#include "engine/text/display.h"

namespace earley::inline frontend {

Diagnostic refusal(Location where, std::string message, std::vector<Fix> fixes) {
  return {where, Severity::Error, "tool-error", std::move(message), {}, std::move(fixes)};
}

Diagnostic no_effect(Location where, std::string message, std::vector<Fix> fixes) {
  return {where, Severity::Warning, "no-effect", std::move(message), {}, std::move(fixes)};
}

Diagnostic refusal_of_undefined(const Syntax& syntax, std::string_view tool, std::span<const Location> names) {
  std::vector<std::string> quoted;
  for (const Location name : names) quoted.push_back(quoted_excerpt(syntax.text_at(name)));
  return refusal(names.front(), fmt::format("{} refuses the file until {} {} defined.", tool, listed(quoted, "and"),
                                            names.size() == 1 ? "is" : "are"));
}

std::vector<Diagnostic> refusals_of_byte_order_marks(const Syntax& syntax, std::string_view tool) {
  std::vector<Diagnostic> found;
  for (FileId file = 0; file < syntax.files.size(); ++file) {
    if (!syntax.files[file]->text().starts_with(kByteOrderMark)) continue;
    const Location where{file, {0, static_cast<uint32_t>(kByteOrderMark.size())}};
    found.push_back(refusal(where, fmt::format("{} refuses the invisible byte order mark that this file starts with. "
                                               "Save it as UTF-8 without one.",
                                               tool)));
  }
  return found;
}

bool has_refusal(std::span<const Diagnostic> diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

Answer builds_as_read(const LoadedGrammar& loaded) {
  // The tool's own search path may have a file that we did not find.
  if (misses_an_import(loaded.syntax())) return Answer::Unknown;
  return loaded.has_errors() ? Answer::No : Answer::Yes;
}

}  // namespace earley::inline frontend
