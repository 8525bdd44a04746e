#include "server/cli/tables/tabled_grammar.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <map>

#include "engine/analysis/classes.h"
#include "engine/text/display.h"
#include "server/cli/check_report.h"

namespace earley::inline cli {

namespace {

std::vector<GrammarClass> classes_of_tabled(const Language& language, const ParserTables& tables) {
  return classes_of(language.grammar(), tables.is_top_down() ? language.grammar() : tables.grammar(),
                    tables.starts().front());
}

}  // namespace

TabledGrammar::TabledGrammar(const GrammarArguments& arguments, const Console& console)
    : language_(arguments.load(console)) {
  const ParserKind parser = language_->tool().parser();
  const bool has_no_tables = parser == ParserKind::Earley || parser == ParserKind::Antlr;
  if (has_no_tables && arguments.parser) {
    throw CommandError(fmt::format(
        "the {} parser has no tables; use --parser with ll1, lr0, slr, lalr, ielr, lr1 or glr", *arguments.parser));
  }
  const SymbolId start = arguments.start ? arguments.start_in(*language_) : SymbolId(kNone);
  tables_ = language_->tool().tables(start, {});
  if (!tables_ && has_no_tables) {
    textbook_ = make_textbook_tool(*language_, ParserKind::Lalr);
    tables_ = textbook_->tables(start, {});
  }
  if (!tables_) throw CommandError("limit: the tables are too large to build");
}

std::string TabledGrammar::heading() const {
  std::vector<std::string> conflicts;
  if (const std::optional<ConflictCounts> counts = tables_->counts()) {
    if (counts->shift_reduce > 0) conflicts.push_back(counted(counts->shift_reduce, "shift/reduce conflict"));
    if (counts->reduce_reduce > 0) conflicts.push_back(counted(counts->reduce_reduce, "reduce/reduce conflict"));
  } else {
    size_t count = 0;
    tables_->for_each_conflict([&](const Conflict&) { return ++count > 0; });
    if (count > 0) conflicts.push_back(counted(count, "conflict"));
  }
  std::map<Answer, std::vector<std::string>> classes;
  for (const GrammarClass& each : classes_of_tabled(*language_, *tables_))
    classes[each.holds].emplace_back(title_of(each.parser));
  std::vector<std::string> clauses;
  if (classes.contains(Answer::Yes)) clauses.push_back("is " + listed(classes[Answer::Yes], "and"));
  if (classes.contains(Answer::No)) clauses.push_back("is not " + listed(classes[Answer::No], "or"));
  if (classes.contains(Answer::Unknown))
    clauses.push_back("is too large to test for " + listed(classes[Answer::Unknown], "and"));
  const bool is_textbook = tool().is_textbook();
  return fmt::format("{}: {}{} {} tables have {}\n{} {}.\n", printable(language_->file().path()),
                     is_textbook ? "the" : tool().name(), is_textbook ? "" : "'s", title_of(tables_->kind()),
                     conflicts.empty() ? "no conflict" : listed(conflicts, "and"),
                     language_->grammar().declares_precedence() ? "Without its precedence, the grammar" : "The grammar",
                     fmt::join(clauses, ". It "));
}

nlohmann::json TabledGrammar::json() const {
  nlohmann::json json{
      {"file", language_->file().path()}, {"tool", tool().name()}, {"parser", name_of(tables_->kind())}};
  if (const auto counts = tables_->counts())
    json.update({{"shiftReduce", counts->shift_reduce}, {"reduceReduce", counts->reduce_reduce}});
  for (const GrammarClass& each : classes_of_tabled(*language_, *tables_))
    json["classes"][std::string(name_of(each.parser))] = answer_json(each.holds);
  return json;
}

}  // namespace earley::inline cli
