// Joins a grammar with those that it imports and with its token vocabulary. Of two rules with one name the importer's
// wins, and its tokens come first.
#include "engine/notations/antlr/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_map>

#include "engine/notations/antlr/actions.h"
#include "engine/notations/antlr/file.h"
#include "engine/notations/antlr/import_places.h"
#include "engine/notations/antlr/literals.h"
#include "engine/notations/antlr/references.h"
#include "engine/syntax/import_paths.h"
#include "engine/syntax/rule_order.h"
#include "engine/syntax/walk.h"
#include "engine/text/limits.h"

namespace earley::antlr {
namespace {

/// The mode of a token that no text starts by itself. It is a keyword, so no grammar has a mode of this name.
constexpr std::string_view kNoMode = "fragment";

/// In a tree grammar, `.` matches a node with all that is below it.
void add_subtree_rule(Syntax& syntax) {
  using Kind = Expression::Kind;
  std::vector<Expression> brackets;
  std::vector<Expression*> wildcards;
  for (Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule) continue;
    walk_rule(rule, [&](Expression& part) {
      if (part.kind == Kind::Any) wildcards.push_back(&part);
      if (!brackets.empty() || part.children.empty() || part.children[0].flags.empty()) return;
      brackets = {part.children.front(), part.children.back()};
    });
  }
  if (wildcards.empty() || brackets.empty()) return;
  for (Expression* wildcard : wildcards) *wildcard = {.kind = Kind::Name, .where = wildcard->where, .text = "."};
  const Location where = wildcards[0]->where;
  const Expression node{.kind = Kind::Not, .where = where, .children = brackets};
  const Expression below{
      .kind = Kind::Repeat, .where = where, .least = 1, .most = kUnbounded, .children = {*wildcards[0]}};
  syntax.rules.push_back({.name = ".",
                          .definitions = {{where, where.span, where.span}},
                          .alternatives = {{.where = where, .items = {node}},
                                           {.where = where, .items = {brackets[0], node, below, brackets[1]}}},
                          .implicit = true});
}

class Linker {
 public:
  Linker(Syntax& syntax, const Imports& imports) : syntax_(syntax), imports_(imports) {}

  void link() {
    imported_at_.push_back({kNone});
    // ANTLR 3 takes no other extension.
    const std::string extension = syntax_.files[kMainFile]->extension();
    const bool is_old = extension == ".g" || extension == ".g3";
    GrammarFile main = read_file(syntax_, kMainFile, is_old ? Version::Three : Version::Four, std::nullopt);
    const GrammarKind kind = main.outline.kind;
    const Version version = main.outline.version;
    const bool names_vocabulary = main.vocabulary.has_value();
    outline_.version = extension == ".g4" ? Version::Four : version;
    syntax_.conventions.ignore_case = main.ignore_case;
    add(std::move(main), {});
    while (!pending_.empty()) {
      const Reference reference = std::move(pending_.back());
      pending_.pop_back();
      follow(reference);
    }
    match_literals(syntax_, outline_, vocabulary_literals_);
    add_declared_tokens();
    if (version == Version::Three) make_used_fragments_tokens();
    if (kind == GrammarKind::Parser && !names_vocabulary) suggest_vocabulary();
    if (kind == GrammarKind::Tree) add_subtree_rule(syntax_);
    check_commands();
    sort_as_written(syntax_.rules);
    syntax_.details = std::move(outline_);
  }

 private:
  /// How a file came to be read.
  struct Role {
    /// Through a `tokenVocab`, which gives tokens only.
    bool is_vocabulary = false;
    /// The grammar that names it has tokens of its own, so these only lend their names.
    bool lends_names = false;
    bool ignore_case = false;
    /// As FileOutline::root.
    FileId root = kMainFile;
  };

  struct Reference {
    Mention name;
    Role role;
    /// A `tokenVocab` itself, and no import of one.
    bool names_vocabulary = false;
  };

  void add(GrammarFile file, Role role) {
    role.ignore_case = file.ignore_case;
    if (file.vocabulary) {
      const bool lexes = std::ranges::count(file.rules, Rule::Kind::Token, &Rule::kind) > 0;
      pending_.push_back({*file.vocabulary, {.is_vocabulary = true, .lends_names = role.lends_names || lexes}, true});
    }
    for (auto import = file.imports.rbegin(); import != file.imports.rend(); ++import)
      pending_.push_back({*import, role});
    const std::string_view text = syntax_.files[outline_.files.size()]->text();
    for (const ModeStatement& mode : file.outline.modes) modes_.emplace(mode.name.in(text));
    file.outline.root = role.root;
    outline_.files.push_back(std::move(file.outline));
    for (Rule& token : file.declared) {
      if (token.alternatives.empty()) {
        declared_.push_back(std::move(token));
      } else {
        add_rule(std::move(token), role);
      }
    }
    const size_t first_rule = syntax_.rules.size();
    syntax_.rules.reserve(first_rule + file.rules.size());
    for (Rule& rule : file.rules) {
      const auto known = rule_ids_.find(rule.name);
      if (known != rule_ids_.end() && known->second >= first_rule) report_repeated(rule, syntax_.rules[known->second]);
      add_rule(std::move(rule), role);
    }
  }

  void add_rule(Rule&& rule, const Role& role) {
    // In a lexer grammar a parser rule is a mistake, which the checks must see.
    const bool is_left_out =
        role.is_vocabulary && rule.kind == Rule::Kind::Rule && outline_.files[role.root].kind != GrammarKind::Lexer;
    if (is_left_out || !rule_ids_.try_emplace(rule.name, syntax_.rules.size()).second) return leave_out(rule, role);
    if (role.lends_names) rule.mode = kNoMode;
    if (rule.kind != Rule::Kind::Rule && role.ignore_case != syntax_.conventions.ignore_case && !rule.ignore_case) {
      rule.ignore_case = role.ignore_case;
    }
    syntax_.rules.push_back(std::move(rule));
  }

  /// Its names still follow a rename.
  void leave_out(const Rule& rule, const Role& role) {
    const auto mention = [&](Location where, const std::string& name) {
      if (!role.is_vocabulary || is_token_name(name)) syntax_.mentions.push_back({where, name});
    };
    mention(rule.where(), rule.name);
    for_each_name(rule, [&](const Expression& name) { mention(name.where, name.text); });
    if (!role.is_vocabulary || rule.kind != Rule::Kind::Rule) return;
    walk_rule(rule, [&](const Expression& part) {
      if (part.kind == Expression::Kind::Literal) vocabulary_literals_.push_back(syntax_.text_at(part.where));
    });
  }

  void report_repeated(const Rule& rule, const Rule& first) {
    syntax_.diagnostics.push_back({rule.where(),
                                   Severity::Error,
                                   "syntax",
                                   fmt::format("`{}` is defined twice.", rule.name),
                                   {{first.where(), "The first definition."}}});
  }

  void follow(const Reference& reference) {
    std::string problem;
    for (const std::string& path : import_candidates(syntax_, imports_, reference.name, reference.names_vocabulary)) {
      if (const FileId known = file_at(syntax_, path); known != kNone) return follow_again(reference, known);
      const LoadedFile loaded = load_import(imports_.loader, path);
      if (loaded.file) return read(reference, loaded.file);
      if (problem.empty())
        problem = fmt::format("`{}` {}.", std::filesystem::path(path).filename().string(), loaded.problem);
    }
    give_up(reference.name.where, Severity::Error, "import", std::move(problem));
  }

  void follow_again(const Reference& reference, FileId known) {
    const Location where = reference.name.where;
    syntax_.imports.push_back({where, known});
    if (reference.names_vocabulary) return;
    Location first = where;
    while (first.file != kNone && first.file != known) first = imported_at_[first.file];
    if (first.file == kNone) return;
    // ANTLR 4 builds a grammar whose imports import each other, and real ones do.
    const Severity severity = outline_.version == Version::Three ? Severity::Error : Severity::Information;
    syntax_.diagnostics.push_back(
        {first, severity, "import", "This import leads back to this file.", {{where, "It comes back here."}}});
  }

  void read(const Reference& reference, const SharedFile& file) {
    if (syntax_.files.size() > kMaxImports || (imported_bytes_ += file->text().size()) > kMaxGrammarBytes) {
      return give_up(reference.name.where, Severity::Warning, "limit", import_limit_message());
    }
    const auto id = static_cast<FileId>(syntax_.files.size());
    syntax_.files.push_back(file);
    syntax_.imports.push_back({reference.name.where, id});
    imported_at_.push_back(reference.name.where);
    Role role = reference.role;
    if (reference.names_vocabulary) role.root = id;
    if (file->path().ends_with(".tokens")) {
      syntax_.lexer_code.push_back({LexerCode::Kind::Everywhere, reference.name.where, "a lexer that is no grammar"});
      return add(read_tokens_file(syntax_, id, outline_.version), role);
    }
    const Version expected = file->extension() == ".g4" ? Version::Four : outline_.version;
    const auto inherited = reference.names_vocabulary ? std::nullopt : std::optional(Inheritance{role.ignore_case});
    add(read_file(syntax_, id, expected, inherited), role);
  }

  void give_up(Location where, Severity severity, std::string_view code, std::string message) {
    syntax_.imports.push_back({where});
    syntax_.diagnostics.push_back({where, severity, code, std::move(message)});
    // Any name may be defined there, so this is the one complaint.
    syntax_.conventions.bare_names_are_terminals = true;
  }

  void add_declared_tokens() {
    for (Rule& token : declared_) {
      if (Rule* fragment = find(token.name); fragment != nullptr) make_token(*fragment);
      add_rule(std::move(token), {});
    }
  }

  Rule* find(const std::string& name) {
    const auto found = rule_ids_.find(name);
    return found == rule_ids_.end() ? nullptr : &syntax_.rules[found->second];
  }

  static void make_token(Rule& rule) {
    if (rule.kind != Rule::Kind::Fragment) return;
    rule.kind = Rule::Kind::Token;
    rule.mode = kNoMode;
  }

  /// In ANTLR 3 a fragment has a token type, which an action can give to what another rule matched.
  void make_used_fragments_tokens() {
    const auto use = [&](const std::string& name) {
      if (Rule* used = find(name)) make_token(*used);
    };
    for (const Rule& rule : syntax_.rules) {
      if (rule.kind == Rule::Kind::Rule) for_each_name(rule, [&](const Expression& name) { use(name.text); });
      for (const Alternative& alternative : rule.alternatives) {
        for (const LexerCommand& command : alternative.commands) {
          if (command.kind == LexerCommand::Kind::SetType) use(command.argument);
        }
      }
    }
  }

  /// For a parser grammar with no `tokenVocab`: looks whether the lexer of its name has the tokens that it lacks.
  void suggest_vocabulary() {
    const FileOutline& main = outline_.files[kMainFile];
    const SourceFile& file = *syntax_.files[kMainFile];
    std::string_view stem = main.name.in(file.text());
    if (stem.ends_with("Parser")) stem.remove_suffix(std::string_view("Parser").size());
    const std::string lexer = fmt::format("{}Lexer", stem);
    const std::string file_name = lexer + file.extension();
    const LoadedFile loaded = load_import(imports_.loader, path_beside(syntax_, kMainFile, file_name));
    if (!loaded.file || stem.empty()) return;
    Syntax beside{.notation = syntax_.notation, .files = {loaded.file}};
    std::set<std::string_view> tokens;
    const GrammarFile read = read_file(beside, kMainFile, outline_.version, std::nullopt);
    for (const Rule& token : read.rules) tokens.insert(token.name);
    const Expression* lacking = nullptr;
    for (const Rule& rule : syntax_.rules) {
      for_each_name(rule, [&](const Expression& name) {
        if (lacking == nullptr && find(name.text) == nullptr && tokens.contains(name.text)) lacking = &name;
      });
    }
    if (lacking == nullptr && outline_.unmatched_literals.empty()) return;
    const std::string option = fmt::format("tokenVocab = {};", lexer);
    const auto after = [&](char mark, uint32_t from) {
      return static_cast<uint32_t>(file.text().find(mark, from) + 1);
    };
    const TextEdit edit = main.option_lists.empty()
                              ? TextEdit::insert(after(';', main.name.end),
                                                 fmt::format("{0}{0}options {{ {1} }}", file.line_end(), option))
                              : TextEdit::insert(after('{', main.option_lists[0].whole.begin), ' ' + option);
    syntax_.diagnostics.push_back(
        {.where = {kMainFile, main.name},
         .severity = Severity::Warning,
         .code = "import",
         .message = fmt::format(
             "This parser grammar has no `tokenVocab`, so it knows no tokens of `{}`{}. Add `options {{ {} }}`.",
             file_name, lacking == nullptr ? "" : fmt::format(", such as `{}`", lacking->text), option),
         .fixes = {{fmt::format("Take the tokens from `{}`", lexer), {edit}}}});
    // Each of those tokens would be one more complaint.
    syntax_.conventions.bare_names_are_terminals = true;
  }

  /// Drops the commands that name a token or a mode that there is not.
  void check_commands() {
    for (Rule& rule : syntax_.rules) {
      for (Alternative& alternative : rule.alternatives) {
        std::erase_if(alternative.commands, [&](const LexerCommand& command) { return !check_command(rule, command); });
      }
    }
  }

  bool check_command(const Rule& rule, const LexerCommand& command) {
    if (!takes_argument(command.kind) || command.kind == LexerCommand::Kind::Hide) return true;
    const std::string& name = command.argument;
    const bool names_token = command.kind == LexerCommand::Kind::SetType;
    const Rule* token = find(name);
    if (names_token ? name == "EOF" || (token != nullptr && token->kind == Rule::Kind::Token) : modes_.contains(name))
      return true;
    // In an action the name may be a variable's, and what a number stands for depends on the generated code.
    if (syntax_.text_at(command.where).starts_with('{') || is_digit(name[0])) {
      syntax_.lexer_code.push_back(
          {LexerCode::Kind::Action, command.where, fmt::format("`{}` in `{}`", name, rule.name)});
    } else if (!syntax_.conventions.bare_names_are_terminals) {
      syntax_.diagnostics.push_back({command.where, Severity::Warning, "undefined-symbol",
                                     fmt::format("There is no {} `{}`.", names_token ? "token" : "mode", name)});
    }
    return false;
  }

  Syntax& syntax_;
  const Imports& imports_;
  Outline outline_;
  /// Depth first, the next one last.
  std::vector<Reference> pending_;
  /// By file.
  std::vector<Location> imported_at_;
  std::unordered_map<std::string, size_t> rule_ids_;
  std::vector<Rule> declared_;
  std::set<std::string> modes_{std::string(kDefaultMode)};
  /// Those in the parser rules of a combined grammar that serves as a vocabulary, as written.
  std::vector<std::string_view> vocabulary_literals_;
  size_t imported_bytes_ = 0;
};

}  // namespace

void read(Syntax& syntax, const Imports& imports) {
  syntax.conventions = {.order_is_precedence = true, .first_reading_wins = true};
  Linker(syntax, imports).link();
}

}  // namespace earley::antlr
