// The parser through the library and the command line, beside bison, Marpa, Lark and NLTK.
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <regex>

#include "engine/analysis/text_parser.h"
#include "engine/earley/count.h"
#include "tests/bench/inputs.h"
#include "tests/bench/peers/tree.h"
#include "tests/bench/process.h"
#include "tests/bench/table.h"

extern "C" {
int expressions_lalrparse(Run*);
int expressions_glrparse(Run*);
int json_lalrparse(Run*);
int json_glrparse(Run*);
int right_recursion_lalrparse(Run*);
int right_recursion_glrparse(Run*);
}

namespace earley::bench {
namespace {

constexpr size_t kMillion = 1'000'000;
using BisonParser = int (*)(Run*);

// Both kinds of parser start with the heap given back, so that each pays for its own pages.
Reading time_bison(BisonParser parser, const std::string& tokens) {
  malloc_trim(0);
  Run run{tokens.c_str(), nullptr};
  const Stopwatch watch;
  const int status = parser(&run);
  const double seconds = watch.seconds();
  require(status == 0, "bison rejects the input");
  for (std::vector<Node*> pending{run.root}; !pending.empty();) {
    Node* const node = pending.back();
    pending.pop_back();
    std::ranges::copy_if(node->children, std::back_inserter(pending), [](Node* child) { return child != nullptr; });
    std::free(node);
  }
  return {seconds};
}

/// From ready tokens to the exact count, with the tables built.
Reading time_engine(const std::filesystem::path& grammar, const std::string& text) {
  const Language language(std::make_shared<const SourceFile>(grammar, read_whole(grammar)));
  Input input = language.lexer().read(text, language.grammar().start, {});
  require(std::holds_alternative<TokenStream>(input), "the tokens are not ready");
  malloc_trim(0);
  const Stopwatch watch;
  const Parse parse = Parser(language.grammar()).parse(std::move(input), language.grammar().start);
  const Count count = count_trees(parse.forest);
  const double seconds = watch.seconds();
  require(count.text == "1", "the count is " + count.text);
  return {seconds};
}

Reading time_parse_command(const Setup& setup, std::vector<std::string> arguments, size_t accepted = 1) {
  arguments.insert(arguments.begin(), {setup.binary, "parse", "--json"});
  const Finished finished = run_to_end(arguments);
  const std::regex success(R"("accepted": ?true, ?"parses": ?"\d)");
  const auto found = std::distance(std::sregex_iterator(finished.output.begin(), finished.output.end(), success), {});
  require(static_cast<size_t>(found) == accepted, "unexpected output: " + finished.output.substr(0, 200));
  return {finished.seconds, finished.peak_megabytes};
}

void add_long_input(const Setup& setup, Table& table, const std::string& name, const std::string& grammar_name,
                    Sentence input, std::pair<BisonParser, BisonParser> bison) {
  const auto sentence = std::make_shared<Sentence>(std::move(input));
  const std::filesystem::path grammar = setup.folder / "grammars" / grammar_name;
  const std::string file = scratch_file(grammar_name + ".txt", sentence->text);
  table.measure(name + ", bison LALR", 15, [=] { return time_bison(bison.first, sentence->tokens); });
  table.measure(name + ", bison GLR", 5, [=] { return time_bison(bison.second, sentence->tokens); });
  table.measure(name + ", engine", 15, [=] { return time_engine(grammar, sentence->text); });
  table.measure(name + ", process", 15, [=] { return time_parse_command(setup, {grammar, file}); });
}

void add_deterministic_rows(const Setup& setup, Table& table) {
  add_long_input(setup, table, "expressions", "expressions.bnf", expression_of(kMillion),
                 {expressions_lalrparse, expressions_glrparse});
  add_long_input(setup, table, "JSON", "json.lark", json_of(kMillion), {json_lalrparse, json_glrparse});
  add_long_input(setup, table, "right recursion", "right_recursion.bnf", repeated("a", kMillion, ""),
                 {right_recursion_lalrparse, right_recursion_glrparse});
  for (const std::string name : {"expressions", "JSON"}) {
    table.compare_time(name + ", engine", name + ", bison LALR");
    table.compare_time(name + ", process", name + ", bison LALR");
    table.show_memory(name + ", process");
  }
  table.compare_time("right recursion, engine", "right recursion, bison LALR");

  // Linear means ten times the time, give or take the caches.
  for (const size_t tokens : {kMillion / 10, kMillion}) {
    table.measure(fmt::format("late choice {}, engine", tokens), 7, [=] {
      return time_engine(setup.folder / "grammars/late_choice.bnf", repeated("a", tokens, "b").text);
    });
  }
  table.compare_time("late choice 1000000, engine", "late choice 100000, engine");
}

void add_ambiguous_rows(const Setup& setup, Table& table) {
  for (const size_t operands : {200, 400}) {
    const std::string ours = fmt::format("{} operands, process", operands);
    const std::string peer = fmt::format("{} operands, Marpa", operands);
    const std::string text = repeated("n+", operands - 1, "n").text;
    table.measure(ours, 5, [=] {
      return time_parse_command(setup, {setup.folder / "grammars/sums.bnf", "--text", text});
    });
    table.measure(peer, 3, [=] {
      return run_peer({"perl", setup.folder / "peers/marpa_sums.pl", std::to_string(operands)});
    });
    table.compare_time(ours, peer);
    table.compare_memory(ours, peer);
  }
}

void add_python_row(const Setup& setup, Table& table) {
  const std::string grammar = setup.corpus / "lark/lark-python/python.lark";
  const std::vector<std::string> statements = python_statements();
  std::string module;
  for (size_t line = 0; line < 200; ++line) {
    module += line % 10 == 0   ? fmt::format("def step_{}(self, items, *rest, limit=None):\n", line)
              : line % 10 == 4 ? "    for index, item in enumerate(items):\n"
                               : std::string(line % 10 > 4 ? 8 : 4, ' ') + statements[line * 7 % 47] + "\n";
  }
  const std::string file = scratch_file("module.py", module);
  table.measure("Python file, process", 15, [=] {
    return time_parse_command(setup, {grammar, file, "--start", "file_input"});
  });
  table.measure("Python file, Lark", 3, [=] {
    return run_peer({"python3", setup.folder / "peers/lark_python.py", grammar, file});
  });
  table.compare_time("Python file, process", "Python file, Lark");
}

void add_commandtalk_row(const Setup& setup, Table& table) {
  const std::string grammar = setup.corpus / "cfg/commandtalk/commandtalk.cfg";
  const std::string listing = read_whole(setup.corpus / "cfg/commandtalk/commandtalk_sentences.txt");
  const std::regex row(R"(\n(\d+) : (.*))");
  std::string sentences;
  size_t accepted = 0;
  for (std::sregex_iterator match(listing.begin(), listing.end(), row); match != std::sregex_iterator(); ++match) {
    sentences += match->str(2) + "\n";
    accepted += match->str(1) == "0" ? 0 : 1;
  }
  const std::string file = scratch_file("commandtalk.txt", sentences);
  table.measure("CommandTalk, process", 15, [=] {
    return time_parse_command(setup, {grammar, file, "--lines"}, accepted);
  });
  table.measure("CommandTalk, NLTK", 5, [=] {
    return run_peer({"python3", setup.folder / "peers/nltk_sentences.py", grammar, file});
  });
  table.compare_time("CommandTalk, process", "CommandTalk, NLTK");
}

}  // namespace

void add_parser_rows(const Setup& setup, Table& table) {
  add_deterministic_rows(setup, table);
  add_ambiguous_rows(setup, table);
  add_python_row(setup, table);
  add_commandtalk_row(setup, table);
}

}  // namespace earley::bench
