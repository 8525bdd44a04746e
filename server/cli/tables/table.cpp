#include <fmt/core.h>

#include "engine/analysis/text_parser.h"
#include "engine/earley/tree.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "protocol/json.h"
#include "server/cli/tables/tabled_grammar.h"
#include "server/render/json.h"
#include "server/render/table_text.h"

namespace earley::inline cli {

namespace {

struct TableArguments {
  GrammarArguments grammar;
  InputArguments input;
  std::string format = "text";
  bool json = false;
};

/// A lexer that follows the parser has no tokens past the point where the grammar fails, so the steps need a parse.
std::vector<SymbolId> tokens_for_steps(const Language& language, SymbolId start, std::string_view text) {
  TextParser parser(language);
  const Parse parse = parser.parse(text, {.start = start});
  if (parse.outcome == Parse::Outcome::OverLimit) throw CommandError("limit: " + parse.limit);
  Input input = parser.read(text, {.start = start});
  if (!parse.accepted() && !std::holds_alternative<TokenStream>(input))
    input = language.lexer(kTokenNames).read(text, start, {});
  const auto* const stream = std::get_if<TokenStream>(&input);
  const bool is_cut =
      stream != nullptr &&
      (!stream->error || (!stream->tokens.empty() && stream->error->span == stream->tokens.back().span));
  if (!parse.accepted() && !is_cut) {
    throw CommandError("the text cannot be cut into tokens: " +
                       describe_rejection(language.grammar(), text, parse.rejection));
  }
  std::vector<SymbolId> terminals;
  for (const Token& token : is_cut ? stream->tokens : Trees(parse.forest).at(0).tokens())
    terminals.push_back(token.terminal);
  return terminals;
}

void add_table_json(nlohmann::json& json, const TableView& view) {
  json["productions"] = view.productions;
  for (const TableView::Row& row : view.rows) {
    nlohmann::json& added = json[view.is_top_down ? "rules" : "states"].emplace_back(
        view.is_top_down
            ? nlohmann::json{{"name", row.name}, {"first", row.first}, {"follow", row.follow}}
            : nlohmann::json{
                  {"number", std::stoul(row.name)}, {"items", row.items}, {"gotos", nlohmann::json::object()}});
    added["actions"] = nlohmann::json::object();
    for (const TableView::Cell& cell : row.cells) {
      const std::string& column = view.columns[cell.column];
      if (cell.column < view.terminal_columns) added["actions"][column] = cell.entries;
      if (cell.column >= view.terminal_columns) added["gotos"][column] = std::stoul(cell.entries[0]);
    }
  }
}

int run_table(const TableArguments& arguments, const Console& console) {
  const std::string format = arguments.json ? "json" : arguments.format;
  const bool has_input = arguments.input.path || arguments.input.text;
  if (arguments.json && arguments.format != "text" && arguments.format != "json") {
    throw CommandError("--json and --format " + arguments.format + " exclude each other");
  }
  if (has_input && format != "text" && format != "json") throw CommandError("a parser's steps print as text or json");
  const TabledGrammar tabled(arguments.grammar, console);
  const Syntax& syntax = tabled.language().syntax();
  const std::optional<TableView> view = view_of(syntax, tabled.tables());
  if (!view) throw CommandError(fmt::format("limit: the table has more than {} items and cells", kMaxTableEntries));

  std::optional<std::vector<ParserStep>> steps;
  if (has_input) {
    const SymbolId start =
        arguments.grammar.start ? arguments.grammar.start_in(tabled.language()) : tabled.tables().starts().front();
    steps = steps_of(syntax, tabled.tables(), start,
                     tokens_for_steps(tabled.language(), start, arguments.input.read(console)->text()));
    if (!steps) throw CommandError(fmt::format("limit: the steps have more than {} symbols", kMaxStepEntries));
  }
  const bool is_accepted = steps && steps->back().action == "accept";
  if (format == "json") {
    nlohmann::json json = tabled.json();
    add_table_json(json, *view);
    for (const ParserStep& step : steps.value_or(std::vector<ParserStep>())) {
      json["steps"].push_back(
          {{"stack", step.stack}, {"input", step.input}, {"action", step.action}, {"conflict", step.is_choice}});
    }
    if (steps) json["accepted"] = is_accepted;
    console.out << json_line(json) << '\n';
  } else if (format == "text") {
    console.out << tabled.heading() << '\n' << table_text(*view) << (steps ? '\n' + steps_text(*steps) : "");
  } else {
    console.out << (format == "svg" ? table_svg(*view) : table_dot(*view));
  }
  return steps && !is_accepted ? kExitFindings : kExitClean;
}

}  // namespace

Command table_command() {
  const auto arguments = std::make_shared<TableArguments>();
  return {
      "table", "Print a grammar's LL(1) or LR table and states, and the parser's steps on a text.",
      all_of_options({arguments->grammar.options(),
                      arguments->input.options(),
                      {{"--format", &arguments->format, "How to print the table.", "F", {"text", "json", "dot", "svg"}},
                       json_option(arguments->json)}}),
      [arguments](const Console& console) { return run_table(*arguments, console); }};
}

}  // namespace earley::inline cli
