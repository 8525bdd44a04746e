#include "engine/edit/tool_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace earley::editing {

namespace {

std::vector<Diagnostic> errors_among(std::vector<Diagnostic> diagnostics) {
  std::erase_if(diagnostics, [](const Diagnostic& one) { return one.severity != Severity::Error; });
  return diagnostics;
}

/// The errors that need no tables.
std::vector<Diagnostic> plain_errors(const Language& language) {
  std::vector<Diagnostic> all = language.reading_diagnostics();
  const std::vector<Diagnostic> objections = language.tool().objections();
  all.insert(all.end(), objections.begin(), objections.end());
  return errors_among(std::move(all));
}

bool is_about(const Diagnostic& diagnostic, std::span<const Location> places) {
  return std::ranges::any_of(places, [&](Location place) {
    const auto meets = [&](Location where) {
      return where.file == place.file && where.span.begin <= place.span.end && place.span.begin <= where.span.end;
    };
    return meets(diagnostic.where) || std::ranges::any_of(diagnostic.related, meets, &RelatedLocation::where);
  });
}

/// The first error that the edits are to blame for, or null. An old error keeps its message or its place.
const Diagnostic* new_error(std::span<const Diagnostic> before, std::span<const Diagnostic> after, const Edits& edits) {
  std::multiset<std::string_view> messages;
  std::set<std::pair<FileId, uint32_t>> places;
  for (const Diagnostic& error : before) {
    messages.insert(error.message);
    if (const auto begin = offset_after(edits, error.where)) places.emplace(error.where.file, *begin);
  }
  std::vector<const Diagnostic*> added;
  for (const Diagnostic& error : after) {
    const bool has_old_message = !messages.extract(error.message).empty();
    if (!has_old_message && !places.contains({error.where.file, error.where.span.begin})) added.push_back(&error);
  }
  // A tool stops at its first errors, so mending one can uncover another elsewhere.
  if (after.size() - added.size() < before.size()) {
    const std::vector<Location> written = written_places(edits);
    std::erase_if(added, [&](const Diagnostic* error) { return !is_about(*error, written); });
  }
  return added.empty() ? nullptr : added.front();
}

std::string refusal_for(const Diagnostic& error, const Tool& tool) {
  if (error.code != "tool-error") return "The result would have an error. " + error.message;
  return fmt::format("The result would not build with {}. {}", tool.name(), error.message);
}

uint64_t conflicts_in(const ToolBuild& built) {
  return built.conflicts ? uint64_t{built.conflicts->shift_reduce} + built.conflicts->reduce_reduce : 0;
}

}  // namespace

ToolCheck check_with_tool(const Language& before, const Language& after, const Edits& edits,
                          const std::stop_token& stop) {
  const std::vector<Diagnostic> errors = plain_errors(after);
  if (!errors.empty()) {
    const Diagnostic* const error = new_error(plain_errors(before), errors, edits);
    return {error == nullptr ? "" : refusal_for(*error, after.tool())};
  }
  const ToolBuild built = after.tool().build(stop);
  if (built.builds != Answer::No && conflicts_in(built) == 0) return {};

  const ToolBuild was_built = before.tool().build(stop);
  ToolCheck check{.adds_conflicts = was_built.conflicts && conflicts_in(built) > conflicts_in(was_built)};
  if (built.builds != Answer::No) return check;
  const std::vector<Diagnostic> build_errors = errors_among(built.diagnostics);
  std::vector<Diagnostic> old_errors = plain_errors(before);
  for (Diagnostic& error : errors_among(was_built.diagnostics)) old_errors.push_back(std::move(error));
  if (const Diagnostic* const error = new_error(old_errors, build_errors, edits)) {
    check.refusal = refusal_for(*error, after.tool());
    if (conflicts_in(built) >= conflicts_in(was_built)) return check;
    for (const Diagnostic& each : build_errors) {
      if (!each.fixes.empty()) append(check.lower_expectation, each.fixes.front().edits);
    }
  } else if (was_built.builds != Answer::No) {
    check.refusal = fmt::format("The result would not build with {}.", after.tool().name());
  }
  return check;
}

}  // namespace earley::editing
