#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/analysis/text_parser.h"
#include "engine/earley/tree.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "protocol/json.h"
#include "server/cli/tables/picture_arguments.h"
#include "server/cli/tables/tabled_grammar.h"
#include "server/render/json.h"
#include "server/render/table_pages.h"
#include "server/render/table_text.h"

namespace earley::inline cli {

namespace {

/// The items and cells of the tables that one HTML page holds.
constexpr size_t kMaxEntriesInHtml = 1'000'000;

struct TableArguments {
  GrammarArguments grammar;
  InputArguments input;
  PictureArguments picture;
  std::optional<uint64_t> state;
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

void add_table_json(nlohmann::json& json, const TableReader& reader, const TableView& view) {
  const bool is_top_down = reader.tables().is_top_down();
  for (const ProductionId id : reader.tables().grammar().productions())
    json["productions"].push_back(reader.names().production(id));
  nlohmann::json& rows = json[is_top_down ? "rules" : "states"] = nlohmann::json::array();
  for (const TableRow& row : view.rows) {
    nlohmann::json& added =
        rows.emplace_back(is_top_down ? nlohmann::json{{"name", row.name}, {"first", row.first}, {"follow", row.follow}}
                                      : nlohmann::json{{"number", row.number}, {"gotos", nlohmann::json::object()}});
    for (const TableRow::Item& item : row.items) added["items"].push_back(item.with_look_ahead());
    added["actions"] = nlohmann::json::object();
    for (const TableRow::Cell& cell : row.cells) {
      const std::string& column = reader.names()[cell.symbol];
      for (const TableEntry& entry : cell.entries) {
        if (entry.kind == TableEntry::Kind::GoTo) {
          added["gotos"][column] = entry.target;
        } else {
          added["actions"][column].push_back(entry.text());
        }
      }
    }
  }
}

/// The part of the tables that --state or --rule names, or all.
class TablePart {
 public:
  TablePart(const TableArguments& arguments, const TabledGrammar& tabled)
      : syntax_(tabled.language().syntax()),
        pages_(tabled.source()),
        rule_(arguments.picture.rule_in(RuleFinder(syntax_))) {
    if (!arguments.state) return;
    if (rule_ != kNone) throw CommandError("--state and --rule exclude each other");
    if (tabled.tables().is_top_down()) throw CommandError("an LL(1) parser has no states; use --rule");
    state_ = std::min<uint64_t>(*arguments.state, kNone);
    if (!pages_.has_state(state_)) {
      throw CommandError(
          fmt::format("there is no state {}; the last is {}", *arguments.state, reader().all_rows().back()));
    }
  }

  const TableReader& reader() const { return pages_.reader(); }

  TableView view(size_t most_entries = kMaxTableEntries) const {
    const std::vector<uint32_t> rows = state_ != kNone  ? std::vector{state_}
                                       : rule_ != kNone ? reader().rows_of(rule_)
                                                        : reader().all_rows();
    std::optional<TableView> view = reader().view(rows, most_entries);
    if (view) return std::move(*view);
    throw CommandError(fmt::format("limit: the table has more than {} items and cells; --state and --rule print a part",
                                   most_entries));
  }

  std::string text(uint32_t columns) const {
    if (is_whole()) return table_text(reader(), view());
    TextPage page(columns, false);
    state_ != kNone ? pages_.write_state(state_, page) : pages_.write_rule(rule_, page);
    return page.text();
  }

  std::string html(uint32_t columns, lsp::Theme theme) const {
    std::set<uint32_t> states;
    for (const TableRow& row : view(kMaxEntriesInHtml).rows) {
      if (reader().lr_tables() != nullptr) states.insert(row.number);
    }
    const std::vector<RuleId> rules = is_whole() ? pages_.rules_with_rows() : std::vector{rule_};
    HtmlPage page(columns, [&](const PageAddress& address) -> std::string {
      if (address.view != PageAddress::View::Table) return "";
      if (address.state != kNone) return states.contains(address.state) ? fmt::format("state-{}", address.state) : "";
      if (address.rule == kNone) return is_whole() ? "tables" : "";
      return std::ranges::binary_search(rules, address.rule) ? "rule-" + anchor_for(syntax_.rules[address.rule].name)
                                                             : "";
    });
    if (is_whole()) pages_.write_first(page);
    for (const RuleId rule : rules) {
      if (rule != kNone) pages_.write_rule(rule, page);
    }
    for (const uint32_t state : states) pages_.write_state(state, page);
    return page.document(document_title(syntax_), theme);
  }

 private:
  bool is_whole() const { return state_ == kNone && rule_ == kNone; }

  const Syntax& syntax_;
  TablePages pages_;
  RuleId rule_;
  uint32_t state_ = kNone;
};

int run_table(const TableArguments& arguments, const Console& console) {
  const std::string format = arguments.json ? "json" : arguments.format;
  const bool has_input = arguments.input.path || arguments.input.text;
  if (arguments.json && arguments.format != "text" && arguments.format != "json") {
    throw CommandError("--json and --format " + arguments.format + " exclude each other");
  }
  if (has_input && format != "text" && format != "json") throw CommandError("a parser's steps print as text or json");
  const uint32_t columns = arguments.picture.columns();

  const TabledGrammar tabled(arguments.grammar, console);
  const TablePart part(arguments, tabled);
  std::optional<std::vector<ParserStep>> steps;
  if (has_input) {
    const SymbolId start =
        arguments.grammar.start ? arguments.grammar.start_in(tabled.language()) : tabled.tables().starts().front();
    steps = steps_of(tabled.language().syntax(), tabled.tables(), start,
                     tokens_for_steps(tabled.language(), start, arguments.input.read(console)->text()));
    if (!steps) throw CommandError(fmt::format("limit: the steps have more than {} symbols", kMaxStepEntries));
  }

  const bool is_accepted = steps && steps->back().action == "accept";
  if (format == "json") {
    nlohmann::json json = tabled.json();
    add_table_json(json, part.reader(), part.view());
    for (const ParserStep& step : steps.value_or(std::vector<ParserStep>())) {
      json["steps"].push_back(
          {{"stack", step.stack}, {"input", step.input}, {"action", step.action}, {"conflict", step.is_choice}});
    }
    if (steps) json["accepted"] = is_accepted;
    console.out << json_line(json) << '\n';
  } else if (format == "text") {
    const std::string text = part.text(columns);
    console.out << tabled.heading() << '\n' << text << (steps ? '\n' + steps_text(*steps) : "");
  } else if (format == "html") {
    console.out << part.html(columns, arguments.picture.theme());
  } else {
    console.out << (format == "svg" ? table_svg(part.reader(), part.view(), arguments.picture.theme())
                                    : table_dot(part.reader(), part.view()));
  }
  return steps && !is_accepted ? kExitFindings : kExitClean;
}

}  // namespace

Command table_command() {
  const auto arguments = std::make_shared<TableArguments>();
  return {
      "table", "Print a grammar's LL(1) or LR table and states, and the parser's steps on a text.",
      all_of_options(
          {arguments->grammar.options(),
           arguments->input.options(),
           arguments->picture.options("Print only the states or the rows of this rule."),
           {{"--state", &arguments->state, "Print only this state, with a way to it.", "N"},
            {"--format", &arguments->format, "How to print the table.", "F", {"text", "json", "dot", "svg", "html"}},
            json_option(arguments->json)}}),
      [arguments](const Console& console) { return run_table(*arguments, console); }};
}

}  // namespace earley::inline cli
