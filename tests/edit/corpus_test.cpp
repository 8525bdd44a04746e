// Runs on the project's examples, or on the folder that EARLEY_CORPUS names.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "engine/edit/actions/offer.h"
#include "engine/edit/colours.h"
#include "engine/edit/completion.h"
#include "engine/edit/format.h"
#include "engine/edit/hints.h"
#include "engine/edit/outline.h"
#include "engine/edit/reread.h"
#include "engine/notations/registry.h"

using namespace earley;
using namespace earley::editing;

namespace {

LoadedFile file_on_disk(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return {nullptr, "does not exist"};
  return {std::make_shared<SourceFile>(path, (std::stringstream() << stream.rdbuf()).str())};
}

std::set<std::string> corpus_paths() {
  const std::vector<std::string_view> extensions = grammar_extensions();
  const char* folder = std::getenv("EARLEY_CORPUS");
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder != nullptr ? folder : "examples")) {
    if (entry.is_regular_file() && std::ranges::count(extensions, entry.path().extension().string()) > 0)
      paths.insert(entry.path());
  }
  REQUIRE_FALSE(paths.empty());
  return paths;
}

/// The flat grammar in its own names: a second opinion beside the formatter's own check.
std::string productions_text(const Grammar& grammar) {
  std::string text;
  for (const ProductionId id : grammar.productions()) {
    text += "\n" + grammar.symbol(grammar.production(id).lhs).name;
    for (const SymbolId symbol : grammar.rhs(id)) text += " " + grammar.symbol(symbol).name;
  }
  return text;
}

std::vector<std::string_view> kept_texts(const Syntax& syntax) {
  std::vector<std::string_view> texts;
  for (const Comment& comment : syntax.comments) texts.push_back(syntax.text_at(comment.where));
  for (const Location& code : syntax.code) texts.push_back(syntax.text_at(code));
  return texts;
}

void check_formatting_of(const Language& before) {
  const Change change = format(before.syntax());
  CHECK(change.refusal == "");
  const std::unique_ptr<Language> after = reload(before, change.edits);
  CHECK((productions_text(before.grammar()) == productions_text(after->grammar())));
  CHECK((kept_texts(before.syntax()) == kept_texts(after->syntax())));
  CHECK(format(after->syntax()).edits.size() == 0);
}

/// Whatever is asked at any place, the answer lies inside the file.
void check_features_at(const Language& language, std::mt19937& random) {
  const auto size = static_cast<uint32_t>(language.file().text().size());
  const NameIndex names(language);
  const std::vector<SampleResult> samples = run_samples(language);
  for (const ColouredSpan& coloured : colours(names, samples)) REQUIRE(coloured.span.end <= size);
  for (const Hint& hint : hints(names, {0, size})) REQUIRE(hint.offset <= size);
  for (const OutlineEntry& entry : outline(language.syntax())) REQUIRE(entry.whole.contains(entry.name));
  for (const Fold& fold : folds(names.written_file())) REQUIRE(fold.last_line < language.file().line_count());
  const EditContext context(names, {samples, coverage_of(language, samples)});
  for (int place = 0; place < 4; ++place) {
    const uint32_t offset = random() % (size + 1);
    REQUIRE(complete(names, offset).replaced.touches(offset));
    for (const Offer& offer : offers_at(context, {offset, offset})) REQUIRE(offer.subject.end <= size);
  }
}

}  // namespace

TEST_CASE("formatting the examples and test grammars keeps their rules, comments and actions, and is idempotent") {
  for (const std::string& path : corpus_paths()) {
    INFO(path);
    check_formatting_of(Language(file_on_disk(path).file, {.read = {file_on_disk}}));
  }
}

TEST_CASE("the examples and test grammars with a piece cut out are still served") {
  std::mt19937 random(5);
  for (const std::string& path : corpus_paths()) {
    const Syntax whole = read_grammar(file_on_disk(path).file, {file_on_disk});
    const std::string_view text = whole.files[kMainFile]->text();
    const size_t rounds = std::min<size_t>(20, 40'000 / (text.size() + 1));
    for (size_t round = 0; round < rounds; ++round) {
      const size_t begin = random() % (text.size() + 1);
      const size_t length = random() % 12;
      INFO(path, " without ", length, " bytes at ", begin);
      const Language language(std::make_shared<SourceFile>(path, std::string(text).erase(begin, length)),
                              {.read = {file_on_disk, whole.notation}});
      check_features_at(language, random);
      const Change change = format(language.syntax());
      if (!change.is_refused())
        CHECK((kept_texts(language.syntax()) == kept_texts(reread(language.syntax(), change.edits))));
    }
  }
}
