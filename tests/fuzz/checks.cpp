#include "tests/fuzz/checks.h"

#include <bit>
#include <cstdio>
#include <cstdlib>

#include "engine/frontend/tool.h"
#include "engine/lexer/lexer.h"
#include "engine/text/limits.h"

namespace earley::fuzzing {
namespace {

void check_location(const Syntax& syntax, Location where) {
  require(where.file < syntax.files.size(), "a location names a file");
  check_span(syntax.files[where.file]->text(), where.span);
}

void check_expressions(const Syntax& syntax, const std::vector<Expression>& expressions, size_t depth = 0) {
  // A bracket may make a repetition, a choice and a sequence.
  require(depth <= 4 * kMaxNesting, "expressions have a bounded depth");
  for (const Expression& expression : expressions) {
    check_location(syntax, expression.where);
    check_expressions(syntax, expression.children, depth + 1);
  }
}

void check_rule(const Syntax& syntax, const Rule& rule) {
  require(!rule.definitions.empty(), "a rule has a definition");
  for (const Definition& definition : rule.definitions) {
    for (const Span span : {definition.name.span, definition.whole, definition.body})
      check_location(syntax, {definition.name.file, span});
  }
  for (const Alternative& alternative : rule.alternatives) {
    check_location(syntax, alternative.where);
    check_expressions(syntax, alternative.items);
  }
}

void check_syntax(const Syntax& syntax) {
  for (const Rule& rule : syntax.rules) check_rule(syntax, rule);
  check_expressions(syntax, syntax.ignored);
  for (const Comment& comment : syntax.comments) {
    check_location(syntax, comment.where);
    require(comment.where.span.contains(comment.content), "a comment holds its content");
  }
  for (const Location where : syntax.code) check_location(syntax, where);
  for (const Mention& mention : syntax.mentions) check_location(syntax, mention.where);
}

void check_lexer(const Lexer& lexer, const Grammar& grammar, std::string_view text) {
  Input input = lexer.read(text, grammar.start, {});
  std::vector<Token> tokens;
  if (auto* const stream = std::get_if<TokenStream>(&input)) {
    tokens = std::move(stream->tokens);
  } else {
    const std::vector<uint64_t> everything(std::bit_ceil(words_for(grammar.terminal_count())), UINT64_MAX);
    std::get<std::unique_ptr<Scanner>>(input)->scan(0, {everything}, tokens);
  }
  for (const Token& token : tokens) {
    require(grammar.is_terminal(token.terminal), "a token is a terminal");
    check_span(text, token.span);
  }
}

}  // namespace

void require(bool holds, const char* invariant) {
  if (holds) return;
  std::fprintf(stderr, "It does not hold that %s.\n", invariant);
  std::abort();
}

void check_span(std::string_view text, Span span) {
  require(span.begin <= span.end && span.end <= text.size(), "a span lies in its text");
}

void check_reader(std::string_view text, std::string_view notation) {
  const FrontEnd& front_end = *front_end_of(*notation_named(notation));
  const std::string path = "fuzz" + std::string(front_end.notation.extensions.front());
  const size_t cut = std::min(text.find('\0'), text.size());
  const std::string other(text.substr(std::min(cut + 1, text.size())));
  // If every path had a file, one that imports from a folder would lead on until the limit, at each run.
  constexpr size_t kFiles = 3;
  size_t files_read = 0;
  const FileLoader loader = [&](const std::string& imported) {
    if (++files_read > kFiles) return LoadedFile{.problem = "does not exist"};
    return LoadedFile{std::make_shared<const SourceFile>(imported, other)};
  };
  Syntax syntax{.notation = &front_end.notation,
                .files = {std::make_shared<const SourceFile>(path, std::string(text.substr(0, cut)))}};
  front_end.read(syntax, {loader});
  check_syntax(syntax);

  const LoadedGrammar loaded(std::move(syntax), &front_end, {});
  for (const Diagnostic& diagnostic : loaded.loading_diagnostics()) check_location(loaded.syntax(), diagnostic.where);
  for (const Diagnostic& diagnostic : front_end.make_tool(loaded, {})->objections())
    check_location(loaded.syntax(), diagnostic.where);
  if (loaded.grammar().start == kNone) return;
  for (const LexerKind& kind : front_end.notation.lexers) check_lexer(loaded.lexer(kind), loaded.grammar(), other);
}

}  // namespace earley::fuzzing
