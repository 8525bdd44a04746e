#include "server/cli/arguments.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/text/display.h"
#include "engine/treebank/model_file.h"
#include "engine/treebank/model_ranking.h"
#include "server/native/disk.h"

namespace earley::inline cli {
namespace {

/// Any error in the grammar, and any complaint about a setting. A fault in a sample is no reason not to parse.
bool blocks_parsing(const Language& language, const Diagnostic& diagnostic) {
  for (const Tag& tag : language.tags().all) {
    if (diagnostic.where.file != kMainFile || !tag.whole.contains(diagnostic.where.span)) continue;
    return tag.kind == Tag::Kind::Start || tag.kind == Tag::Kind::Lexer || tag.kind == Tag::Kind::Notation ||
           (tag.kind >= Tag::Kind::Scanner && tag.kind <= Tag::Kind::Indent);
  }
  return diagnostic.severity == Severity::Error;
}

}  // namespace

CommandOption json_option(bool& json) { return {"--json", &json, "Print JSON, one object a line."}; }

std::vector<CommandOption> LoadArguments::options() {
  return {
      {"--lexer", &lexer, "The lexer, in place of @lexer or the notation's default.", "L"},
      {"--parser",
       &parser,
       "The parser that the grammar is for, in place of @parser or the notation's default.",
       "P",
       {parser_names().begin(), parser_names().end()}},
      {"--scanner", &scanner, "The flex file that gives a yacc grammar its tokens, in place of @scanner.", "FILE"},
      {"--limit-factor", &limit_factor, "Allow N times the work for one text, and so more memory. From 1 to 16.", "N"},
      {.name = "--import-folder",
       .target = &import_folders,
       .help = "Also look for imports here. It can be given several times.",
       .value_name = "FOLDER",
       .takes_one_value = true}};
}

SharedFile read_argument(const std::string& path, const Console& console, size_t most_bytes) {
  const LoadedFile loaded = path == "-" ? console.read_input(most_bytes) : read_file(path, most_bytes);
  if (!loaded.file) throw CommandError(fmt::format("{} {}", path == "-" ? "standard input" : path, loaded.problem));
  return loaded.file;
}

std::unique_ptr<const Language> load_language(const SharedFile& file, const LoadArguments& arguments) {
  if (arguments.limit_factor < 1 || arguments.limit_factor > kMaxLimitFactor) {
    throw CommandError(fmt::format("--limit-factor takes a number from 1 to {}", kMaxLimitFactor));
  }
  const std::optional<std::string>& lexer = arguments.lexer;
  std::vector<std::string> roots = arguments.import_folders;
  roots.push_back(workspace_root_of(file->path()));
  if (arguments.scanner) roots.push_back(std::filesystem::absolute(*arguments.scanner).parent_path());
  const LoadOptions options{.read = {.loader = confined_loader(roots),
                                     .import_folders = arguments.import_folders,
                                     .scanner_path = arguments.scanner.value_or("")},
                            .choices = {.lexer = lexer_named(lexer.value_or("")),
                                        .parser = parser_named(arguments.parser.value_or("")),
                                        .limit_factor = arguments.limit_factor},
                            .load_model = load_tagged_model};
  auto language = std::make_unique<const Language>(file, options);
  if (lexer && language->grammar().start != kNone) {
    const std::string problem = language->notation().lexer_problem(*lexer);
    if (!problem.empty()) throw CommandError(file->path() + ": " + problem);
  }
  if (arguments.scanner && language->notation().is_read() && language->notation().scanner_extensions.empty()) {
    throw CommandError(fmt::format("{}: a grammar in {} takes no --scanner", file->path(), language->notation().title));
  }
  return language;
}

std::vector<CommandOption> GrammarArguments::options() {
  return all_of_options({{{"GRAMMAR", &path, "The grammar's file."},
                          {"--start", &start, "The rule to start from, in place of the start symbol.", "RULE"}},
                         LoadArguments::options()});
}

std::shared_ptr<const Language> GrammarArguments::load(const Console& console, Needs needs) const {
  const SharedFile file = read_argument(path, console, kMaxGrammarBytes);
  if (looks_like_model(file->text())) throw CommandError(path + " is a model, and here a grammar is needed");
  std::shared_ptr language = load_language(file, *this);
  if (console.keep_until_exit) console.keep_until_exit(language);
  const bool has_rules = needs == Needs::Rules ? language->grammar().start != kNone : !language->syntax().rules.empty();
  size_t errors = 0;
  for (const Diagnostic& diagnostic : language->reading_diagnostics()) {
    const bool is_error = diagnostic.severity <= Severity::Warning && blocks_parsing(*language, diagnostic);
    if (has_rules && !is_error) continue;
    errors += is_error ? 1 : 0;
    console.report(language->syntax().files, diagnostic);
  }
  if (errors > 0) throw CommandError(fmt::format("{} has {}", path, counted(errors, "error")));
  if (!has_rules) throw CommandError(path + " has no rule to parse with");
  return language;
}

SymbolId GrammarArguments::start_in(const Language& language) const {
  if (!start) return language.grammar().start;
  const SymbolId rule = language.grammar().find_rule(without_angle_brackets(*start));
  if (rule == kNone) throw CommandError(fmt::format("{} has no rule {}", path, quoted_excerpt(*start)));
  return rule;
}

std::vector<CommandOption> InputArguments::options() {
  return {{"INPUT", &path, "The text's file, or - for standard input."},
          {"--text", &text, "The text itself, in place of INPUT.", "TEXT"}};
}

SharedFile InputArguments::read(const Console& console) const {
  if (path.has_value() == text.has_value()) throw CommandError("give the input once: as a file, as - or with --text");
  SharedFile file =
      text ? std::make_shared<const SourceFile>("<text>", *text) : read_argument(*path, console, kMaxInputBytes);
  if (!file->text().starts_with(kByteOrderMark)) return file;
  return std::make_shared<const SourceFile>(file->path(), std::string(without_byte_order_mark(file->text())));
}

std::vector<CommandOption> all_of_options(std::initializer_list<std::vector<CommandOption>> lists) {
  std::vector<CommandOption> all;
  for (const std::vector<CommandOption>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace earley::inline cli
