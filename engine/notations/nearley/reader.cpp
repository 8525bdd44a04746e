#include "engine/notations/nearley/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/frontend/refusals.h"
#include "engine/notations/nearley/files.h"
#include "engine/notations/nearley/javascript/rejection.h"
#include "engine/notations/nearley/moo/table_reader.h"
#include "engine/notations/nearley/source.h"
#include "engine/notations/nearley/terminals.h"
#include "engine/syntax/rule_order.h"
#include "engine/syntax/walk.h"
#include "engine/text/display.h"
#include "engine/text/words.h"

namespace earley::nearley {

namespace {

constexpr auto kScriptPreprocessors =
    std::to_array<std::string_view>({"javascript", "js", "_default", "module", "esmodule", "typescript", "ts"});
constexpr auto kCoffeePreprocessors = std::to_array<std::string_view>({"coffeescript", "coffee", "cs"});

/// Works out what the grammar's code does to its rules and tokens.
class CodeReader {
 public:
  CodeReader(Syntax& syntax, const FileLoader& loader, Directives directives, Details& details)
      : syntax_(syntax), directives_(std::move(directives)), details_(details), program_(syntax, loader) {}

  void read() && {
    read_preprocessor();
    for (const Location block : directives_.blocks) program_.add_statements(block);
    for (const Rule& rule : syntax_.rules) {
      walk_rule(rule, [&](const Expression& item) {
        if (item.kind != Expression::Kind::Predicate) return;
        postprocessors_[item.where] =
            program_.add_expression({item.where.file, {item.where.span.begin + 2, item.where.span.end - 2}});
      });
    }
    for (Rule& rule : syntax_.rules) {
      for (Alternative& alternative : rule.alternatives) tidy(alternative.items);
    }
    sort_as_written(syntax_.rules);
    if (!directives_.lexer) return refine_characters(syntax_, constants_, details_);
    read_lexer(*directives_.lexer);
    refine_tokens(syntax_, constants_, details_);
  }

 private:
  void read_preprocessor() {
    if (!directives_.preprocessor) return;
    const Mention& name = *directives_.preprocessor;
    is_coffee_ = std::ranges::count(kCoffeePreprocessors, name.name) > 0;
    if (is_coffee_ || std::ranges::count(kScriptPreprocessors, name.name) > 0) return;
    details_.objections.push_back(refusal(
        name.where, "nearley has no such preprocessor. It has `typescript`, `coffee`, `module` and `javascript`."));
  }

  /// Drops a postprocessor that takes every match, and a `null` that is all of its alternative.
  void tidy(std::vector<Expression>& items) {
    if (!items.empty() && items.back().kind == Expression::Kind::Predicate && !may_reject(items.back().where))
      items.pop_back();
    const bool is_null = items.size() == 1 && items[0].kind == Expression::Kind::Sequence && items[0].children.empty();
    if (is_null) items.clear();
    for (Expression& item : items) tidy_inside(item);
  }

  void tidy_inside(Expression& item) {
    if (item.flags == kBeforeLexer && !directives_.lexer) item.flags.clear();
    if (item.kind == Expression::Kind::Sequence) return tidy(item.children);
    for (Expression& child : item.children) tidy_inside(child);
  }

  bool may_reject(Location where) {
    const Code code = postprocessors_.at(where);
    if (!is_coffee_) return rejections_.may_reject(code);
    // CoffeeScript is not read. Only a function with no third parameter is known to be harmless.
    static const Regex harmless(R"(\{%\s*(?:(?:id\s*)?%\}|(?:\(\s*(?:\w+|\[[^\]]*\])?\s*(?:,\s*\w+\s*)?\)\s*)?[-=]>))");
    const std::string_view text = syntax_.text_at(where);
    return RegexMatcher().match(harmless, text.substr(0, valid_utf8_prefix(text))) == kNone;
  }

  void read_lexer(const Mention& name) {
    if (!program_.mentions(name.name)) {
      details_.objections.push_back(refusal(
          name.where, fmt::format("The compiled grammar fails when it is loaded, since no `@{{% %}}` block defines {}.",
                                  quoted_excerpt(name.name))));
    }
    const std::vector<TokenTag> tags = read_tags(syntax_).tokens;
    MooReading reading = read_moo_table(is_coffee_ ? Value() : constants_.of_name(name.name), constants_, tags);
    const Location code = reading.code == Location() ? name.where : reading.code;
    if (!reading.table && !tags.empty()) reading = table_of_tags(tags, literals_of(syntax_));
    if (!reading.table) {
      details_.custom_lexer = {0, code, fmt::format("the code of the lexer {}", quoted_excerpt(name.name)),
                               "@token NAME PATTERN"};
      return;
    }
    details_.table = std::make_shared<const MooTable>(std::move(*reading.table));
    std::ranges::move(reading.refusals, std::back_inserter(details_.objections));
  }

  Syntax& syntax_;
  Directives directives_;
  Details& details_;
  Program program_;
  Constants constants_{program_};
  Rejections rejections_{constants_};
  std::map<Location, Code> postprocessors_;
  bool is_coffee_ = false;
};

/// `# @lexer lexer` is nearley's directive, put out of use. It is not the tag of that name.
void hide_directives_in_comments(Syntax& syntax) {
  for (Comment& comment : syntax.comments) {
    const std::string_view text = syntax.files[comment.where.file]->text();
    if (comment.content.in(text).find("@lexer") == std::string_view::npos) continue;
    const std::vector<Span> words = blank_separated(text, comment.content);
    if (words.size() > 1 && words[0].in(text) == "@lexer" && !syntax.notation->lexer_named(words[1].in(text)))
      comment.content.end = comment.content.begin = comment.where.span.begin;
  }
}

}  // namespace

void read(Syntax& syntax, const Imports& imports) {
  Details details;
  Directives directives = read_files(syntax, imports.loader, details.objections);
  hide_directives_in_comments(syntax);
  CodeReader(syntax, imports.loader, std::move(directives), details).read();
  syntax.details = std::move(details);
}

}  // namespace earley::nearley
