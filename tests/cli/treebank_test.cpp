#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "server/native/disk.h"
#include "tests/cli/shell.h"
#include "tests/treebank/toy_treebank.h"

using namespace earley;
using namespace earley::testing;

namespace {

constexpr std::string_view kPetTrees = R"((S (NP (DT the) (JJ big) (NN dog)) (VP (VBD barked)))
(S (NP (DT the) (JJ old) (JJ grey) (NN cat)) (VP (VBD chased) (NP (NNP Rex))))
)";

CommandResult train_briefly(const Shell& shell, std::vector<std::string> more) {
  more.insert(more.begin(), {"train", "toy.mrg", "--width", "4", "--epochs", "2"});
  return shell.run(std::move(more));
}

}  // namespace

TEST_CASE("induce writes parents and steps into names, and says which marks it used") {
  Shell shell;
  shell.write("bank.mrg", "(S (NP (DT a) (NN dog)) (VP (V ran)))");
  CHECK(shell.run({"induce", "bank.mrg", "--parents", "--markov", "1"}).out == R"(# @lexer words
# @treebank(parent="^", part="~")
S -> NP^S <S~NP> [1.0]
DT -> 'a' [1.0]
NN -> 'dog' [1.0]
NP^S -> DT <NP^S~DT> [1.0]
<NP^S~DT> -> NN [1.0]
<S~NP> -> VP^S [1.0]
V -> 'ran' [1.0]
VP^S -> V [1.0]
)");
}

TEST_CASE("a refined grammar gives trees in the treebank's labels, whatever marks those have") {
  Shell shell;
  shell.write("bank.mrg", "(S (A^1 (B~ x) y (C z)) (D w))\n( (A^1 v v) (D w) )");
  for (const std::string order : {"0", "1", "2"}) {
    shell.write("bank.pcfg", shell.run({"induce", "bank.mrg", "--unknown-words", "--parents", "--markov", order}).out);
    CHECK(shell.run({"parse", "bank.pcfg", "-", "--lines", "--format", "brackets"}, "x y z w\nv v w").out ==
          "[TOP [S [A^1 [B~ x] y [C z]] [D w]]]\n[TOP [A^1 v v] [D w]]\n");
  }
  // Without the tag, marks are just names.
  shell.write("plain.pcfg", shell.run({"induce", "bank.mrg"}).out + "# @treebank from the shelf\n");
  CHECK(shell.run({"parse", "plain.pcfg", "--text", "x y z", "--start", "A^1", "--format", "brackets"}).out ==
        "[A^1 [B~ x] y [C z]]\n");
}

TEST_CASE("a smoothed grammar parses new words and longer phrases") {
  Shell shell;
  shell.write("bank.mrg", kPetTrees);
  shell.write("bank.pcfg", shell.run({"induce", "bank.mrg", "--unknown-words", "--parents", "--markov", "1"}).out);
  const auto parse = [&](const std::string& text, const std::string& format) {
    return shell.run({"parse", "bank.pcfg", "--text", text, "--format", format});
  };
  CHECK(parse("the big old grey zebu chased Émile", "brackets").out ==
        "[S [NP [DT the] [JJ big] [JJ old] [JJ grey] [NN zebu]] [VP [VBD chased] [NP [NNP Émile]]]]\n");
  for (const std::string format : {"text", "dot", "svg", "dependencies"})
    CHECK(parse("the big dog chased Rex", format).out.find_first_of("^~") == std::string::npos);
}

TEST_CASE("a sentence with no parse gets a marked fallback tree") {
  Shell shell;
  shell.write("bank.mrg", kPetTrees);
  shell.write("bank.pcfg", shell.run({"induce", "bank.mrg", "--markov", "1"}).out);
  const CommandResult result = shell.run({"parse", "bank.pcfg", "-", "--lines", "--format", "brackets"},
                                         "the big dog never barked\n\nRex barked");
  CHECK(result.status == kExitFindings);
  CHECK(
      result.out ==
      "[FALLBACK [NP [DT the] [JJ big] [NN dog]] [X never] [VBD barked]]\n[]\n[S [NP [NNP Rex]] [VP [VBD barked]]]\n");
  const nlohmann::json json = shell.run({"parse", "bank.pcfg", "--text", "never", "--json"}).json();
  CHECK(json["accepted"] == false);
  CHECK(json["fallback"] == true);
  CHECK(json["readings"][0]["tree"] == "[FALLBACK [X never]]");
}

TEST_CASE("train gives the same model on any number of threads, and parse uses it") {
  Shell shell;
  shell.write("toy.mrg", toy_treebank(9, 1));
  shell.write("vectors.txt", "dog 1 0\nzebu 0 1\n");
  const CommandResult trained = train_briefly(shell, {"-o", "one.model", "--threads", "1", "--vectors", "vectors.txt"});
  CHECK(trained.out.starts_with("one.model: learnt from 9 trees, with F1 "));
  CHECK(trained.err.starts_with("epoch 1 of 2: loss "));
  CHECK(train_briefly(shell, {"-o", "five.model", "--threads", "5", "--vectors", "vectors.txt", "--json"})
            .json()["trees"] == 9);
  CHECK(read_file("one.model").file->text() == read_file("five.model").file->text());

  shell.write("test.txt",
              shell.run({"parse", "one.model", "-"}, "\xEF\xBB\xBFwe saw the zebu\r\n\r\nthey\u00A0fed").out);
  shell.write("gold.txt", "(S (N we) (V saw) (D the) (N zebu))\n(S (N they) (V fed))\n");
  CHECK(shell.run({"eval", "gold.txt", "test.txt", "--json"}).json()["sentences"] == 2);

  std::string endless;
  for (int word = 0; word < 401; ++word) endless += "we ";
  const CommandResult rows = shell.run({"parse", "one.model", "-", "--lines", "--json"}, "we saw\n\n" + endless);
  CHECK(rows.status == kExitFindings);
  CHECK(rows.rows().at(0)["tokens"] == 2);
  CHECK(rows.rows().at(1)["accepted"] == false);
  CHECK(rows.rows().at(2)["fallback"] == true);

  const std::string rules = "S -> S S | 'we'\n";
  shell.write("flag.cfg", rules);
  shell.write("tag.cfg", "# @model one.model\n" + rules);
  shell.write("lost.cfg", "# @model lost.model\n" + rules);
  const nlohmann::json readings =
      shell.run({"parse", "flag.cfg", "--text", "we we we", "--model", "one.model", "--trees", "2", "--json"})
          .json()["readings"];
  CHECK(readings.at(0)["score"] >= readings.at(1)["score"]);
  CHECK(shell.run({"parse", "tag.cfg", "--text", "we we we", "--trees", "2", "--json"}).json()["readings"] == readings);
  CHECK(shell.run({"parse", "lost.cfg", "--text", "we"}).err.starts_with("lost.cfg:1:10: warning"));
}

TEST_CASE("train and parse refuse bad input, and leave an earlier model alone") {
  Shell shell;
  shell.write("toy.mrg", toy_treebank(3, 1));
  REQUIRE(train_briefly(shell, {"-o", "a.model"}).status == kExitClean);
  const SharedFile model = read_file("a.model").file;
  shell.write("broken.mrg", "(S (NP a)");
  shell.write("cut.model", model->text().substr(0, 100));
  shell.write("a.g", "S -> a\n");
  const auto refusal = [&](std::vector<std::string> arguments) {
    const CommandResult result = shell.run(std::move(arguments));
    CHECK(result.status == kExitCouldNotRun);
    return result.err;
  };
  CHECK(refusal({"train", "broken.mrg", "-o", "a.model"}).starts_with("broken.mrg:1:1"));
  CHECK(refusal({"train", "toy.mrg", "-o", "a.model", "--vectors", "a.g"}).starts_with("a.g:1:"));
  CHECK(refusal({"train", "toy.mrg"}) == "earley-ls: name the model's file with -o MODEL\n");
  CHECK(refusal({"train", "toy.mrg", "-o", "toy.mrg"}).starts_with("earley-ls: toy.mrg holds trees"));
  CHECK(refusal({"train", "toy.mrg", "-o", "."}) == "earley-ls: . is not a regular file\n");
  CHECK(refusal({"train", "toy.mrg", "-o", "a.g/b.model"}).starts_with("earley-ls: a.g/b.model cannot be written"));
  CHECK(refusal({"train", "toy.mrg", "-o", "a.model", "--epochs", "0"}).starts_with("earley-ls: --epochs takes"));
  CHECK(read_file("a.model").file->text() == model->text());

  CHECK(refusal({"parse", "cut.model", "--text", "a"}).starts_with("earley-ls: cut.model is a model that is cut"));
  CHECK(refusal({"parse", "a.g", "--text", "a", "--model", "a.g"}).starts_with("earley-ls: a.g is not a model"));
  CHECK(refusal({"parse", "a.model", "--text", "a", "--forest"}).starts_with("earley-ls: a.model is a model, which"));
  CHECK(refusal({"cnf", "a.model"}) == "earley-ls: a.model is a model, and here a grammar is needed\n");
}
