#include "server/cli/tables/tabled_grammar.h"

#include <fmt/format.h>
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

TableSource source_of_tables(const Language& language, const GrammarArguments& arguments) {
  if (arguments.parser && needs_no_tables(language.tool().parser())) {
    throw CommandError(fmt::format(
        "the {} parser has no tables; use --parser with ll1, lr0, slr, lalr, ielr, lr1 or glr", *arguments.parser));
  }
  return {language, arguments.start ? arguments.start_in(language) : SymbolId(kNone)};
}

}  // namespace

TabledGrammar::TabledGrammar(const GrammarArguments& arguments, const Console& console)
    : language_(arguments.load(console)), source_(source_of_tables(*language_, arguments)) {
  if (!source_.has_tables()) throw CommandError("limit: the tables are too large to build");
}

std::string TabledGrammar::heading() const {
  std::map<Answer, std::vector<std::string>> classes;
  for (const GrammarClass& each : classes_of_tabled(*language_, tables()))
    classes[each.holds].emplace_back(title_of(each.parser));
  std::vector<std::string> clauses;
  if (classes.contains(Answer::Yes)) clauses.push_back("is " + listed(classes[Answer::Yes], "and"));
  if (classes.contains(Answer::No)) clauses.push_back("is not " + listed(classes[Answer::No], "or"));
  if (classes.contains(Answer::Unknown))
    clauses.push_back("is too large to test for " + listed(classes[Answer::Unknown], "and"));
  return fmt::format("{}: {}\n{} {}.\n", printable(language_->file().path()), source_.summary(),
                     language_->grammar().declares_precedence() ? "Without its precedence, the grammar" : "The grammar",
                     fmt::join(clauses, ". It "));
}

nlohmann::json TabledGrammar::json() const {
  nlohmann::json json{
      {"file", language_->file().path()}, {"tool", tool().name()}, {"parser", name_of(tables().kind())}};
  if (const auto counts = tables().counts())
    json.update({{"shiftReduce", counts->shift_reduce}, {"reduceReduce", counts->reduce_reduce}});
  for (const GrammarClass& each : classes_of_tabled(*language_, tables()))
    json["classes"][std::string(name_of(each.parser))] = answer_json(each.holds);
  return json;
}

}  // namespace earley::inline cli
