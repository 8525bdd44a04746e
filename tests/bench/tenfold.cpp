// Copies a corpus with each grammar ten times as large, and each input ten times as long where that is still a
// sentence.
//
// Every rule of a main file is written nine more times under new names. The start rule reaches each copy behind a
// keyword of its own, so the copies add work and no ambiguity. Tokens and imported files stay as they are. A grammar
// that would pass the limit on file size gets as many copies as fit.
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/analysis/text_parser.h"
#include "engine/edit/names.h"
#include "engine/notations/registry.h"
#include "server/native/disk.h"
#include "tests/bench/process.h"

namespace earley::bench {
namespace {

constexpr int kTimes = 10;

void write_whole(const std::filesystem::path& path, std::string_view text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

/// std::filesystem::copy would keep a read-only corpus read-only.
void copy_writable(const std::filesystem::path& corpus, const std::filesystem::path& target) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus)) {
    if (entry.is_regular_file()) write_whole(target / entry.path().lexically_relative(corpus), read_whole(entry));
  }
}

Language load(const std::filesystem::path& corpus, const std::string& name) {
  return Language(std::make_shared<const SourceFile>(corpus / name, read_whole(corpus / name)),
                  {.read = {.loader = confined_loader({corpus})}});
}

class Enlarger {
 public:
  Enlarger(const Language& language, int times) : syntax_(language.syntax()), names_(language), times_(times) {}

  std::string enlarged(const std::string& start) const {
    std::multimap<uint32_t, std::string> insertions;
    for (const Rule& rule : syntax_.rules) {
      if (!is_copied(rule)) continue;
      if (rule.name == start) insertions.emplace(rule.definitions.front().body.end, ways_to_copies(rule));
      for (int copy = 1; copy < times_; ++copy) {
        for (const Definition& definition : rule.definitions) {
          insertions.emplace(rule.definitions.back().whole.end, "\n" + renamed(definition.whole, copy));
        }
      }
    }
    std::string result;
    uint32_t copied = 0;
    for (const auto& [offset, text] : insertions) {
      result += std::string(text_of({std::exchange(copied, offset), offset})) + text;
    }
    return result.append(syntax_.files[kMainFile]->text().substr(copied));
  }

 private:
  static bool is_copied(const Rule& rule) {
    return rule.kind == Rule::Kind::Rule && !rule.implicit && rule.where().file == kMainFile;
  }

  std::string_view text_of(Span span) const { return syntax_.text_at({kMainFile, span}); }

  std::string renamed(Span span, int copy) const {
    std::string result;
    for (const editing::Occurrence& occurrence : names_.within({kMainFile, span})) {
      const editing::Name& name = names_.name_of(occurrence);
      if (name.kind != editing::Name::Kind::Rule || !is_copied(syntax_.rules[name.rule])) continue;
      const uint32_t end = occurrence.where.span.end;
      result += fmt::format("{}_copy{}", text_of({std::exchange(span.begin, end), end}), copy);
    }
    return result.append(text_of(span));
  }

  std::string ways_to_copies(const Rule& start) const {
    const bool is_antlr = syntax_.notation == notation_named("antlr");
    // ANTLR wants a label on every alternative of a rule or on none.
    const bool has_labels = is_antlr && !start.alternatives.front().label.empty();
    std::string result;
    for (int copy = 1; copy < times_; ++copy) {
      result += fmt::format(" | {0}copy{1}{0} ", is_antlr ? '\'' : '"', copy);
      result += renamed(names_.with_brackets(*names_.at(start.where().span.begin)), copy);
      if (has_labels) result += fmt::format(" # Copy{}", copy);
    }
    return result;
  }

  const Syntax& syntax_;
  editing::NameIndex names_;
  int times_;
};

void enlarge(const std::filesystem::path& corpus, const std::filesystem::path& target, const nlohmann::json& entry) {
  const std::string name = entry.at("path");
  const Language language = load(corpus, name);
  const std::string start = entry.at("start").is_null() ? "" : entry.at("start");
  std::string enlarged;
  for (int times = kTimes; enlarged.empty() || enlarged.size() > kMaxGrammarBytes; --times) {
    enlarged = Enlarger(language, times).enlarged(start);
  }
  write_whole(target / name, enlarged);
  for (const nlohmann::json& sample : entry.at("accepts")) {
    const std::string input = sample.at("input");
    const std::string longer = fmt::format("{}", fmt::join(std::vector(kTimes, read_whole(corpus / input)), "\n"));
    const TextOptions options{language.grammar().find_rule(start), lexer_named(sample.value("lexer", ""))};
    if (TextParser(language).parse(longer, options).accepted()) write_whole(target / input, longer);
  }
}

}  // namespace
}  // namespace earley::bench

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: tenfold CORPUS NEW_FOLDER\n");
    return 2;
  }
  const std::filesystem::path corpus = argv[1];
  const std::filesystem::path target = argv[2];
  earley::bench::copy_writable(corpus, target);
  std::istringstream index(earley::bench::read_whole(corpus / "index.jsonl"));
  for (std::string line; std::getline(index, line);)
    earley::bench::enlarge(corpus, target, nlohmann::json::parse(line));
}
