#include "engine/notations/antlr/file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "engine/notations/antlr/rule.h"

namespace earley::antlr {
namespace {

constexpr auto kOptionsOfVersionThree =
    std::to_array<std::string_view>({"output", "backtrack", "memoize", "k", "filter", "rewrite", "ASTLabelType"});

Rule declared_token(const Cursor& cursor, Span name) {
  return {.name = std::string(name.in(cursor.text())),
          .kind = Rule::Kind::Token,
          .definitions = {{cursor.at(name), name, {name.end, name.end}}}};
}

/// Nothing where no well-formed literal is at the cursor.
std::optional<Alternative> take_token_literal(Cursor& cursor) {
  const uint32_t begin = cursor.offset();
  const std::optional<std::string_view> content = cursor.peek() == '\'' ? cursor.take_quoted('\'') : std::nullopt;
  if (!content || !cursor.check_encoding(cursor.since(begin).span)) return std::nullopt;
  const DecodedLiteral literal = decode_literal(*content, Version::Three);
  if (!literal.problem.empty()) return std::nullopt;
  const Location where = cursor.since(begin);
  return Alternative{.where = where,
                     .items = {{.kind = Expression::Kind::Literal, .where = where, .text = literal.text()}}};
}

class FileReader {
 public:
  FileReader(Syntax& syntax, FileId file, Version version, bool ignore_case)
      : source_(syntax, file, version),
        cursor_(source_.cursor),
        file_{.version = version, .ignore_case = ignore_case} {}

  void read() {
    cursor_.skip_space();
    if (!cursor_.at_end() && !read_header()) recover();
    for (cursor_.skip_space(); !cursor_.at_end(); cursor_.skip_space()) {
      if (!read_statement()) recover();
    }
    if (source_.passes_lexer_arguments && !source_.takes_lexer_arguments) source_.hint(Version::Four);
  }

  /// The version that most of the signs point to. `.g4` counts as one, and wins a tie.
  Version apparent_version(bool is_g4) const {
    const auto four = std::ranges::count(source_.signs, Version::Four, &VersionSign::version);
    const auto three = std::ssize(source_.signs) - four;
    return (is_g4 ? four + 1 >= three : four > three) ? Version::Four : Version::Three;
  }

  GrammarFile finish() && {
    for (const VersionSign& sign : source_.signs) {
      if (sign.version == source_.version || !sign.is_strict || sign.span.empty()) continue;
      const bool is_four = source_.version == Version::Four;
      cursor_.error(sign.span, fmt::format("Only ANTLR {} has this, and the rest of the file is ANTLR {}.",
                                           is_four ? 3 : 4, is_four ? 4 : 3));
    }
    return std::move(file_);
  }

 private:
  /// The place of the error may be the next rule already, if what went before was cut short.
  void recover() {
    const uint32_t error = cursor_.offset();
    const bool is_there =
        std::exchange(last_recovery_, error) != error && cursor_.at_line_start() && starts_statement();
    cursor_.seek(error);
    if (!is_there)
      cursor_.skip_to_rule([&] { return indent_at(cursor_, cursor_.offset()) <= indent_ && starts_statement(); });
  }

  bool starts_statement() {
    if (source_.sees_rule_head()) return true;
    return file_.rules.empty() && (source_.accept_before("options", '{') || source_.accept_before("tokens", '{') ||
                                   source_.accept_before_name("import"));
  }

  bool read_header() {
    using Kind = GrammarFile::Kind;
    const uint32_t begin = cursor_.offset();
    if (cursor_.accept_word("lexer")) {
      file_.kind = Kind::Lexer;
    } else if (cursor_.accept_word("parser")) {
      file_.kind = Kind::Parser;
    } else if (cursor_.accept_word("tree")) {
      file_.kind = Kind::Tree;
      source_.note(Version::Three, begin);
    }
    cursor_.skip_space();
    if (cursor_.accept_word("grammar")) return source_.expect_name("the grammar's name") && source_.expect(";");
    // After a comment that is never closed, this is more of that comment.
    const auto& errors = source_.syntax.diagnostics;
    if (errors.empty() || errors.back().where.file != cursor_.file()) {
      cursor_.error(cursor_.next_word(), "An ANTLR grammar starts with `grammar`, its name and `;`.");
    }
    cursor_.seek(begin);
    return cursor_.peek() == '@';
  }

  bool read_statement() {
    const uint32_t begin = cursor_.offset();
    if (cursor_.peek() == '@') return source_.skip_named_action();
    if (source_.accept_before("options", '{')) return read_grammar_options();
    if (source_.accept_before("tokens", '{')) return read_tokens();
    if (source_.accept_before("channels", '{')) {
      source_.note(Version::Four, begin);
      return read_name_list([](Span /*channel*/) { return true; });
    }
    if (source_.accept_before_name("import")) return read_imports();
    if (source_.accept_before_name("mode")) return read_mode(begin);
    if (source_.accept_before_name("scope")) {
      source_.note(Version::Three, begin);
      return source_.expect_name("a name") && source_.skip_code('{');
    }
    return read_next_rule();
  }

  bool read_grammar_options() {
    const auto options = source_.read_options();
    if (!options) return false;
    for (const Option& option : *options) {
      if (option.name == "tokenVocab") file_.vocabulary = {cursor_.at(option.value_span), std::string(option.value)};
      if (option.name == "caseInsensitive") {
        file_.ignore_case = option.value == "true";
        source_.hint(Version::Four);
      }
      if (std::ranges::count(kOptionsOfVersionThree, option.name) > 0) source_.hint(Version::Three);
      if (file_.kind != GrammarFile::Kind::Lexer) continue;
      if (option.name == "superClass") source_.add_caveat(fmt::format("the lexer's base class `{}`", option.value));
      if (option.name == "filter" && option.value == "true") source_.add_caveat("the lexer's `filter` option");
    }
    return true;
  }

  /// From `{` to `}`. ANTLR 4 puts commas between the entries, and ANTLR 3 a semicolon after each.
  template <typename ReadRest>
  bool read_name_list(ReadRest read_rest) {
    cursor_.advance();
    while (!source_.accept_next("}")) {
      const std::optional<Span> name = source_.expect_name("a name");
      if (!name || !read_rest(*name)) return false;
      if (source_.accept_next(";")) {
        hint_once(Version::Three);
      } else if (source_.accept_next(",")) {
        hint_once(Version::Four);
      } else {
        return source_.expect("}");
      }
    }
    return true;
  }

  void hint_once(Version version) {
    if (source_.signs.empty() || source_.signs.back().version != version) source_.hint(version);
  }

  bool read_tokens() {
    return read_name_list([&](Span name) {
      Rule token = declared_token(cursor_, name);
      if (source_.accept_next("=")) {
        cursor_.skip_space();
        std::optional<Alternative> literal = take_token_literal(cursor_);
        if (!literal) cursor_.error(cursor_.next_word(), "Expected the token's literal.");
        if (!literal) return false;
        token.definitions[0].whole.end = cursor_.offset();
        token.definitions[0].body = literal->where.span;
        token.alternatives.push_back(std::move(*literal));
      }
      file_.declared.push_back(std::move(token));
      return true;
    });
  }

  bool read_imports() {
    do {
      std::optional<Span> name = source_.expect_name("a grammar's name");
      if (name && source_.accept_next("=")) name = source_.expect_name("a grammar's name");
      if (!name) return false;
      file_.imports.push_back({cursor_.at(*name), std::string(name->in(cursor_.text()))});
    } while (source_.accept_next(","));
    return source_.expect(";");
  }

  bool read_mode(uint32_t begin) {
    const std::optional<Span> name = source_.expect_name("the mode's name");
    if (!name) return false;
    source_.note(Version::Four, begin);
    mode_ = file_.modes.emplace_back(name->in(cursor_.text()));
    if (mode_ == kDefaultMode) mode_.clear();
    return source_.expect(";");
  }

  bool read_next_rule() {
    const uint32_t begin = cursor_.offset();
    const size_t known = file_.rules.size();
    const bool has_ended = read_rule(source_, file_, mode_);
    if (file_.rules.size() > known) indent_ = indent_at(cursor_, begin);
    return has_ended;
  }

  Source source_;
  Cursor& cursor_;
  GrammarFile file_;
  std::string mode_;
  /// Of the last rule.
  uint32_t indent_ = kNone;
  uint32_t last_recovery_ = kNone;
};

}  // namespace

GrammarFile read_file(Syntax& syntax, FileId file, bool inherited_case) {
  // The versions read a few things differently. So we try the likelier one, and start again if it does not fit.
  const bool is_g4 = syntax.files[file]->extension() == ".g4";
  const Version assumed = is_g4 ? Version::Four : Version::Three;
  const std::array sizes{syntax.comments.size(), syntax.code.size(), syntax.mentions.size(), syntax.diagnostics.size()};
  const std::string caveat = syntax.lexer_caveat;
  FileReader first(syntax, file, assumed, inherited_case);
  first.read();
  const Version apparent = first.apparent_version(is_g4);
  if (apparent == assumed) return std::move(first).finish();

  syntax.comments.resize(sizes[0]);
  syntax.code.resize(sizes[1]);
  syntax.mentions.resize(sizes[2]);
  syntax.diagnostics.resize(sizes[3]);
  syntax.lexer_caveat = caveat;
  FileReader second(syntax, file, apparent, inherited_case);
  second.read();
  return std::move(second).finish();
}

GrammarFile read_tokens_file(Syntax& syntax, FileId file) {
  GrammarFile tokens{.kind = GrammarFile::Kind::Lexer};
  std::map<uint32_t, size_t> numbered;
  Cursor cursor(syntax, file, kCStyleComments);
  for (cursor.skip_space(); !cursor.at_end(); cursor.skip_space()) {
    const uint32_t begin = cursor.offset();
    std::optional<Alternative> literal = take_token_literal(cursor);
    if (!literal) cursor.take_name();
    const Span name = cursor.since(begin).span;
    cursor.skip_blanks();
    const bool has_sign = cursor.accept("=");
    cursor.skip_blanks();
    const std::optional<uint32_t> number = cursor.take_number();
    if (name.empty() || !has_sign || !number || !cursor.check_encoding(name)) {
      cursor.error({begin, cursor.offset()}, "Expected a token's name or literal, `=` and a number.");
    } else if (!literal) {
      numbered[*number] = tokens.declared.size();
      tokens.declared.push_back(declared_token(cursor, name));
    } else if (numbered.contains(*number)) {
      tokens.declared[numbered[*number]].alternatives = {std::move(*literal)};
    }
    cursor.skip_rest_of_line();
  }
  return tokens;
}

}  // namespace earley::antlr
