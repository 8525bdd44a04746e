#include <fmt/format.h>

#include "engine/analysis/expected_tree.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "server/cli/arguments.h"
#include "server/cli/workbench/commands.h"
#include "server/render/json.h"
#include "server/render/workbench/chart_text.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::inline cli {
namespace {

constexpr uint64_t kMaxCkyTrees = 1'000;

struct ChartArguments {
  GrammarArguments grammar;
  InputArguments input;
  bool no_leo = false;
  bool cky = false;
  std::optional<uint64_t> trees;
  bool json = false;
};

class ChartRun {
 public:
  ChartRun(const ChartArguments& arguments, const Console& console)
      : arguments_(arguments),
        console_(console),
        language_(arguments.grammar.load(console)),
        start_(arguments.grammar.start_in(*language_)),
        input_(arguments.input.read(console)),
        text_(input_->text()) {}

  int print_sets() const {
    const TextbookChart chart = make_chart(language_->grammar(), start_, language_->lexer().read(text_, start_, {}),
                                           arguments_.no_leo ? CompleterKind::Plain : CompleterKind::Leo);
    if (chart.outcome == Parse::Outcome::OverLimit) return report_limit(console_, input_, chart.limit, arguments_.json);
    const bool accepted = chart.outcome == Parse::Outcome::Accepted;
    const ChartWriter writer(*language_, chart, text_);
    nlohmann::json json{{"accepted", accepted}, {"items", chart.sets.item_count()}};
    if (!accepted)
      json["error"] = error_at(chart.rejection.span, describe_rejection(language_->grammar(), text_, chart.rejection));
    if (arguments_.json) {
      std::string line = line_with_caveat(std::move(json));
      append_json_member(line, "sets", writer.sets_json());
      console_.out << line << '\n';
    } else {
      console_.out << writer.listing().text << chart_notes(*language_, start_);
    }
    return accepted ? kExitClean : kExitFindings;
  }

  int print_cky() const {
    const std::optional<NormalForm> form = NormalForm::of(language_->grammar(), start_);
    if (!form)
      return report_limit(console_, language_->syntax().files[kMainFile], normal_form_limit(), arguments_.json);
    const CkyWords cut = cky_words(*language_, text_, start_);
    if (cut.error && cut.error->over_limit) return report_limit(console_, input_, cut.error->message, arguments_.json);
    if (cut.error) {
      const nlohmann::json error =
          error_at(cut.error->span, cut.error->message.empty() ? "no token starts here" : cut.error->message);
      if (arguments_.json) console_.out << json_line({{"accepted", false}, {"error", error}}) << '\n';
      return kExitFindings;
    }
    const std::optional<CkyTable> table = CkyTable::fill(form->grammar(), cut.words);
    if (!table) {
      const std::string limit =
          fmt::format("A CKY table takes at most {} tokens and {} steps.", kMaxCkyTokens, kMaxCkySteps);
      return report_limit(console_, input_, limit, arguments_.json);
    }
    print_table(*form, *table, cut.words);
    return table->accepted() ? kExitClean : kExitFindings;
  }

 private:
  std::string line_with_caveat(nlohmann::json json) const {
    if (const std::string notes = chart_notes(*language_, start_); !notes.empty())
      json["caveat"] = with_single_blanks(notes);
    return json_line(json);
  }

  /// For JSON. Otherwise it prints the error, with its line.
  nlohmann::json error_at(Span span, std::string clause) const {
    const std::string message = as_sentence(std::move(clause));
    if (!arguments_.json) console_.report({&input_, 1}, {{kMainFile, span}, Severity::Error, "rejected", message});
    const Position position = input_->position_of(span.begin, ColumnUnit::Character);
    return {{"line", position.line + 1}, {"column", position.column + 1}, {"message", message}};
  }

  /// Each as `{normal, original}`, in labelled brackets.
  nlohmann::json cky_trees(const NormalForm& form, const CkyTable& table, uint64_t count) const {
    const auto brackets = [&](const Grammar& grammar, const Tree& tree) {
      return write_bracket_tree(bracket_tree_of(grammar, tree, words_in(text_)));
    };
    nlohmann::json trees = nlohmann::json::array();
    if (!table.accepted()) return trees;
    const Trees all(table.forest());
    for (uint64_t index = 0; index < std::min(count, arguments_.trees.value_or(2)); ++index) {
      const Tree tree = all.at(index);
      const std::optional<Tree> original = form.original_tree(tree);
      if (!original)
        throw CommandError(fmt::format("limit: the original tree has more than {} nodes", kMaxRepeatedNodes));
      trees.push_back(
          {{"normal", brackets(form.grammar(), tree)}, {"original", brackets(language_->grammar(), *original)}});
    }
    return trees;
  }

  void print_table(const NormalForm& form, const CkyTable& table, std::span<const CkyWord> words) const {
    const Count count = table.accepted() ? count_trees(table.forest()) : Count{};
    const nlohmann::json trees = cky_trees(form, table, count.clamped);
    const std::string& start = form.grammar().symbol(form.grammar().start).name;
    if (arguments_.json) {
      std::vector<std::string_view> tokens;
      for (const CkyWord& word : words) tokens.push_back(word.span.in(text_));
      console_.out << line_with_caveat({{"accepted", table.accepted()},
                                        {"start", start},
                                        {"tokens", tokens},
                                        {"table", cky_json(table, words.size())},
                                        {"parses", count.text},
                                        {"trees", trees}})
                   << '\n';
      return;
    }
    console_.out << cky_text(table, words, text_) << '\n';
    console_.out << (table.accepted()
                         ? fmt::format("Accepted: {} is in cell [0, {}], with {} in the normal form.\n",
                                       printable(start), words.size(), describe_count(count))
                         : fmt::format("Rejected: {} is not in cell [0, {}].\n", printable(start), words.size()));
    for (const nlohmann::json& tree : trees) {
      console_.out << fmt::format("\nnormal form: {}\nas written:  {}\n", tree["normal"].get<std::string>(),
                                  tree["original"].get<std::string>());
    }
    console_.out << chart_notes(*language_, start_);
  }

  const ChartArguments& arguments_;
  const Console& console_;
  std::shared_ptr<const Language> language_;
  SymbolId start_;
  SharedFile input_;
  std::string_view text_;
};

int run_chart(const ChartArguments& arguments, const Console& console) {
  if (arguments.cky && arguments.no_leo) throw CommandError("--no-leo is for the Earley sets, so it takes no --cky");
  if (arguments.trees && !arguments.cky)
    throw CommandError("--trees needs --cky; `parse` prints the Earley parser's trees");
  if (arguments.trees > kMaxCkyTrees) throw CommandError(fmt::format("limit: --trees takes at most {}", kMaxCkyTrees));
  const ChartRun run(arguments, console);
  return arguments.cky ? run.print_cky() : run.print_sets();
}

}  // namespace

Command chart_command() {
  const auto arguments = std::make_shared<ChartArguments>();
  return {"chart", "Print a text's Earley sets, or its CKY table.",
          all_of_options({arguments->grammar.options(),
                          arguments->input.options(),
                          {{"--no-leo", &arguments->no_leo, "Use the plain completer, without Leo's."},
                           {"--cky", &arguments->cky, "Print the CKY table of the grammar's normal form."},
                           {"--trees", &arguments->trees, "With --cky, print up to N trees. The default is 2.", "N"},
                           json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_chart(*arguments, console); }};
}

}  // namespace earley::inline cli
