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
  FileReader(Syntax& syntax, FileId file, Version version, std::optional<Inheritance> inherited)
      : source_(syntax, file, version),
        cursor_(source_.cursor),
        outline_(source_.outline),
        file_{.ignore_case = inherited && inherited->ignore_case},
        is_imported_(inherited) {}

  void read() {
    cursor_.skip_space();
    documented_.push_back(cursor_.offset());
    if (!cursor_.at_end() && !read_header()) recover();
    for (cursor_.skip_space(); !cursor_.at_end(); cursor_.skip_space()) {
      if (!read_statement()) recover();
    }
    if (source_.version == Version::Three) check_doc_comments();
    if (source_.passes_lexer_arguments && !source_.takes_lexer_arguments) source_.hint(Version::Four);
  }

  /// The version that most of the signs point to. Where ANTLR 4 is expected, it keeps all that it could read.
  Version apparent_version() const {
    const auto four = std::ranges::count(source_.signs, Version::Four, &VersionSign::version);
    const auto three = std::ssize(source_.signs) - four;
    if (source_.version == Version::Three) return four > three ? Version::Four : Version::Three;
    return three > four + 1 && strict_sign_of_three() != nullptr ? Version::Three : Version::Four;
  }

  /// `tool` is the ANTLR that will be run on the file.
  GrammarFile finish(Version tool) && {
    if (tool == Version::Four && source_.version == Version::Three) {
      outline_.objections.clear();
      const VersionSign* sign = strict_sign_of_three();
      Objections(tool, outline_.objections)
          .refuse(kSyntaxError, cursor_.at(sign == nullptr ? outline_.name : sign->span), "This is ANTLR 3's syntax",
                  "Only ANTLR 4 takes a `.g4` file. Rewrite the grammar for it, or give the file the extension `.g`.");
    }
    for (const VersionSign& sign : source_.signs) {
      if (sign.version == source_.version || !sign.is_strict || sign.span.empty()) continue;
      const bool is_four = source_.version == Version::Four;
      cursor_.error(sign.span, fmt::format("Only ANTLR {} has this, and the rest of the file is ANTLR {}.",
                                           is_four ? 3 : 4, is_four ? 4 : 3));
    }
    file_.outline = std::move(outline_);
    return std::move(file_);
  }

 private:
  /// What may stand before the rules, in the order that ANTLR 3 wants.
  enum class Statement : uint8_t { Options, Import, Tokens, Scope, Action, Channels };

  const VersionSign* strict_sign_of_three() const {
    const auto sign = std::ranges::find_if(
        source_.signs, [](const VersionSign& one) { return one.is_strict && one.version == Version::Three; });
    return sign == source_.signs.end() ? nullptr : &*sign;
  }

  /// To ANTLR 3, `/** … */` is a token that may stand only before the header or a rule.
  void check_doc_comments() {
    uint32_t last_place = kNone;
    const std::vector<Comment>& comments = source_.syntax.comments;
    uint32_t next_word = kNone;
    uint32_t next_comment = kNone;
    for (auto comment = comments.rbegin(); comment != comments.rend() && comment->where.file == cursor_.file();
         ++comment) {
      const Span span = comment->where.span;
      const auto after = static_cast<uint32_t>(cursor_.text().find_first_not_of(" \t\r\n\f", span.end));
      if (after != next_comment) next_word = after;
      next_comment = span.begin;
      const std::string_view text = span.in(cursor_.text());
      if (!text.starts_with("/**") || text == "/**/") continue;
      if (std::exchange(last_place, next_word) != next_word && std::ranges::binary_search(documented_, next_word))
        continue;
      source_
          .refuse(kSyntaxError, {span.begin, span.begin + 3},
                  "A rule or the header can have one `/**` comment before it, and nothing else can")
          .fixes.push_back({"Make it a plain comment", {{cursor_.at({span.begin + 2, span.begin + 2}), " "}}});
    }
  }

  /// Checks the place of the statement that starts with `word`.
  void place(Statement statement, Span word) {
    const bool is_repeated = statement <= Statement::Tokens && std::ranges::count(statements_, statement) > 0;
    if (!file_.rules.empty() || !outline_.modes.empty()) {
      source_.refuse(kSyntaxError, word, "This must stand before the first rule");
    } else if (is_repeated) {
      outline_.repeated_statements.push_back(word);
    } else if (!statements_.empty() && statement < statements_.back()) {
      source_.refuse(kSyntaxErrorInThree, word, "This is out of order",
                     "After the header come `options`, `import`, `tokens`, `scope` and actions.");
    }
    if (std::ranges::count(statements_, statement) == 0) statements_.push_back(statement);
  }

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
    const uint32_t begin = cursor_.offset();
    if (cursor_.accept_word("lexer")) {
      outline_.kind = GrammarKind::Lexer;
    } else if (cursor_.accept_word("parser")) {
      outline_.kind = GrammarKind::Parser;
    } else if (cursor_.accept_word("tree")) {
      outline_.kind = GrammarKind::Tree;
      source_.note(Version::Three, begin);
    }
    cursor_.skip_space();
    if (cursor_.accept_word("grammar")) {
      outline_.name = source_.expect_name("the grammar's name").value_or(Span());
      return !outline_.name.empty() && source_.expect(";");
    }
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
    if (cursor_.peek() == '@') {
      const std::optional<NamedCode> action = source_.read_named_action();
      if (action) outline_.named_actions.push_back(*action);
      place(Statement::Action, {begin, begin + 1});
      return action.has_value();
    }
    const Span word = cursor_.next_word();
    if (source_.accept_before("options", '{')) return read_grammar_options(word);
    if (source_.accept_before("tokens", '{')) return read_tokens(word);
    if (source_.accept_before("channels", '{')) return read_channels(word);
    if (source_.accept_before_name("import")) return read_imports(word);
    if (source_.accept_before_name("mode")) return read_mode(begin);
    if (source_.accept_before_name("scope")) {
      source_.note(Version::Three, begin);
      place(Statement::Scope, word);
      const std::optional<Span> name = source_.expect_name("a name");
      if (!name || !source_.skip_code('{')) return false;
      outline_.global_scopes.push_back({.name = *name, .code = source_.last_code()});
      return true;
    }
    return read_next_rule();
  }

  bool read_grammar_options(Span word) {
    place(Statement::Options, word);
    std::optional<OptionList> list = source_.read_options(word.begin, OptionList::Holder::Grammar);
    if (!list) return false;
    for (const Option& option : list->options) {
      if (option.name == "caseInsensitive") source_.hint(Version::Four);
      if (std::ranges::count(kOptionsOfVersionThree, option.name) > 0) source_.hint(Version::Three);
      if (!is_imported_) apply(option);
    }
    outline_.option_lists.push_back(std::move(*list));
    return true;
  }

  void apply(const Option& option) {
    if (option.name == "tokenVocab") file_.vocabulary = {cursor_.at(option.value_span), std::string(option.value)};
    if (option.name == "caseInsensitive") file_.ignore_case = option.value == "true";
    if (outline_.kind != GrammarKind::Lexer) return;
    if (option.name == "superClass") {
      source_.add_lexer_code(LexerCode::Kind::Everywhere, option.value_span,
                             fmt::format("the lexer's base class `{}`", option.value));
    }
    if (option.name == "filter" && option.value == "true" && source_.version == Version::Three) {
      source_.add_lexer_code(LexerCode::Kind::Everywhere, option.whole, "the lexer's `filter` option");
    }
  }

  /// From `{` to `}`. ANTLR 4 puts commas between the entries, and ANTLR 3 a semicolon after each.
  template <typename ReadRest>
  bool read_name_list(ReadRest read_rest) {
    cursor_.advance();
    const bool is_four = source_.version == Version::Four;
    Fix fix{is_four ? "Put commas between the names" : "Put a semicolon after each name"};
    for (bool has_ended = source_.accept_next("}"); !has_ended;) {
      const std::optional<Span> name = source_.expect_name("a name");
      if (!name || !read_rest(*name)) return false;
      Span mark{cursor_.offset(), cursor_.offset()};
      if (source_.accept_next(";") || source_.accept_next(",")) {
        mark = {cursor_.offset() - 1, cursor_.offset()};
        hint_once(mark.in(cursor_.text()) == ";" ? Version::Three : Version::Four);
      }
      has_ended = source_.accept_next("}");
      if (!has_ended && mark.empty()) return source_.expect("}");
      const std::string wanted = !is_four ? ";" : has_ended ? "" : ",";
      if (mark.in(cursor_.text()) != wanted) fix.edits.push_back({cursor_.at(mark), wanted});
    }
    if (fix.edits.empty()) return true;
    const Span first = fix.edits[0].where.span;
    source_
        .refuse(kSyntaxError, first,
                is_four ? "This list takes commas between its names, and nothing after the last"
                        : "This list takes a semicolon after each name")
        .fixes.push_back(std::move(fix));
    return true;
  }

  bool read_channels(Span word) {
    source_.note(Version::Four, word.begin);
    place(Statement::Channels, word);
    const size_t known = outline_.channels.size();
    const bool has_ended = read_name_list([&](Span channel) {
      outline_.channels.push_back(channel);
      return true;
    });
    if (has_ended && outline_.channels.size() == known)
      source_.refuse(kSyntaxError, word, "`channels` cannot be empty");
    return has_ended;
  }

  void hint_once(Version version) {
    if (source_.signs.empty() || source_.signs.back().version != version) source_.hint(version);
  }

  bool read_tokens(Span word) {
    place(Statement::Tokens, word);
    return read_name_list([&](Span name) {
      outline_.declared_tokens.push_back(name);
      Rule token = declared_token(cursor_, name);
      if (source_.accept_next("=")) {
        cursor_.skip_space();
        std::optional<Alternative> literal = take_token_literal(cursor_);
        if (!literal) cursor_.error(cursor_.next_word(), "Expected the token's literal.");
        if (!literal) return false;
        token.definitions[0].whole.end = cursor_.offset();
        token.definitions[0].body = literal->where.span;
        token.alternatives.push_back(std::move(*literal));
        source_.note(Version::Three, name.end);
      }
      file_.declared.push_back(std::move(token));
      return true;
    });
  }

  bool read_imports(Span word) {
    place(Statement::Import, word);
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
    outline_.modes.push_back({*name});
    mode_ = name->in(cursor_.text());
    if (mode_ == kDefaultMode) mode_.clear();
    return source_.expect(";");
  }

  bool read_next_rule() {
    const uint32_t begin = cursor_.offset();
    const size_t known = file_.rules.size();
    const bool has_ended = read_rule(source_, file_, mode_);
    if (file_.rules.size() == known) return has_ended;
    indent_ = indent_at(cursor_, begin);
    documented_.push_back(begin);
    const Rule& rule = file_.rules.back();
    (outline_.modes.empty() ? outline_.has_rule : outline_.modes.back().has_rule) = true;
    if (outline_.modes.empty()) return has_ended;
    outline_.modes.back().has_token |= rule.kind == Rule::Kind::Token;
    if (rule.kind == Rule::Kind::Rule) {
      source_.refuse(kSyntaxError, rule.where().span, "Only lexer rules can follow `mode`");
    }
    return has_ended;
  }

  Source source_;
  Cursor& cursor_;
  FileOutline& outline_;
  GrammarFile file_;
  bool is_imported_;
  /// The kinds met so far.
  std::vector<Statement> statements_;
  /// Where the header and the rules start.
  std::vector<uint32_t> documented_;
  std::string mode_;
  /// Of the last rule.
  uint32_t indent_ = kNone;
  uint32_t last_recovery_ = kNone;
};

}  // namespace

GrammarFile read_file(Syntax& syntax, FileId file, Version expected, std::optional<Inheritance> inherited) {
  // The versions read a few things differently. So we try the likelier one, and start again if it does not fit.
  const std::array sizes{syntax.comments.size(), syntax.code.size(), syntax.mentions.size(), syntax.diagnostics.size(),
                         syntax.lexer_code.size()};
  FileReader first(syntax, file, expected, inherited);
  first.read();
  const Version apparent = first.apparent_version();
  if (apparent == expected) return std::move(first).finish(apparent);

  syntax.comments.resize(sizes[0]);
  syntax.code.resize(sizes[1]);
  syntax.mentions.resize(sizes[2]);
  syntax.diagnostics.resize(sizes[3]);
  syntax.lexer_code.resize(sizes[4]);
  FileReader second(syntax, file, apparent, inherited);
  second.read();
  return std::move(second).finish(syntax.files[file]->extension() == ".g4" ? Version::Four : apparent);
}

GrammarFile read_tokens_file(Syntax& syntax, FileId file, Version version) {
  GrammarFile tokens{.outline = {.kind = GrammarKind::Lexer, .version = version}};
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
