#include "server/render/table_source.h"

#include <fmt/format.h>

#include <optional>
#include <vector>

#include "engine/text/display.h"

namespace earley::inline render {

TableSource::TableSource(const Language& language, SymbolId start, const std::stop_token& stop)
    : language_(language), tables_(language.tool().tables(start, stop)) {
  if (tables_ || !needs_no_tables(language.tool().parser())) return;
  textbook_ = make_textbook_tool(language, ParserKind::Lalr);
  tables_ = textbook_->tables(start, stop);
}

std::string TableSource::summary() const {
  std::vector<std::string> conflicts;
  if (const std::optional<ConflictCounts> counts = tables_->counts()) {
    if (counts->shift_reduce > 0) conflicts.push_back(counted(counts->shift_reduce, "shift/reduce conflict"));
    if (counts->reduce_reduce > 0) conflicts.push_back(counted(counts->reduce_reduce, "reduce/reduce conflict"));
  } else {
    size_t count = 0;
    tables_->for_each_conflict([&](const Conflict&) { return ++count > 0; });
    if (count > 0) conflicts.push_back(counted(count, "conflict"));
  }
  return fmt::format("{} {} tables have {}", tool().is_textbook() ? "the" : std::string(tool().name()) + "'s",
                     title_of(tables_->kind()), conflicts.empty() ? "no conflict" : listed(conflicts, "and"));
}

}  // namespace earley::inline render
