#include "engine/edit/colours.h"

#include <algorithm>

#include "engine/edit/written_file.h"

namespace earley::editing {
namespace {

void colour_names(const NameIndex& index, std::vector<ColouredSpan>& spans) {
  for (const Occurrence& occurrence : index.occurrences()) {
    if (occurrence.where.file != kMainFile) break;
    if (occurrence.role == Occurrence::Role::Literal) continue;
    const auto add = [&](Colour colour) {
      spans.push_back({occurrence.where.span, colour, occurrence.role == Occurrence::Role::Definition});
    };
    switch (index.name_of(occurrence).kind) {
      case Name::Kind::Rule: add(Colour::Rule); break;
      case Name::Kind::Token: add(Colour::Token); break;
      case Name::Kind::Fragment: add(Colour::Fragment); break;
      case Name::Kind::Parameter: add(Colour::Parameter); break;
      case Name::Kind::BareTerminal: add(Colour::Text); break;
      case Name::Kind::Undefined: break;
    }
  }
}

void colour_terminals(const Syntax& syntax, std::vector<ColouredSpan>& spans) {
  const auto colour = [&](const Expression& expression) {
    if (expression.where.file != kMainFile) return;
    if (expression.kind == Expression::Kind::Literal) spans.push_back({expression.where.span, Colour::Text});
    if (expression.kind == Expression::Kind::Regex || expression.kind == Expression::Kind::CharacterSet) {
      spans.push_back({expression.where.span, Colour::Pattern});
    }
  };
  for (const Rule& rule : syntax.rules) walk_rule(rule, colour);
  for (const PrecedenceLevel& level : syntax.precedence) walk_expressions(level.terminals, colour);
  walk_expressions(syntax.ignored, colour);
}

void colour_tags(const Tags& tags, std::vector<ColouredSpan>& spans) {
  for (const Tag& tag : tags.all) {
    spans.push_back({tag.keyword, Colour::Tag});
    for (const TagOption& option : tag.options) spans.push_back({option.name, Colour::TagOption});
    if (tag.kind == Tag::Kind::Lexer || tag.kind == Tag::Kind::Parser || tag.kind == Tag::Kind::Notation)
      spans.push_back({tag.argument, Colour::Keyword});
  }
}

std::vector<Token> tokens_of_tree(const Forest& forest) {
  std::vector<Token> tokens;
  const Tree tree = build_tree(forest, forest.root, 0, [](NodeId node, uint64_t) { return Pick{node}; });
  for (const TreeNode& node : tree.nodes) {
    if (node.is_token()) tokens.push_back({node.symbol, node.span});
  }
  return tokens;
}

/// A rejected sample has tokens only under a lexer that needs no parser.
std::vector<Token> tokens_of_sample(const Language& language, const SampleResult& result) {
  if (result.parse.accepted()) return tokens_of_tree(result.parse.forest);
  if (result.rule == kNone || !result.obstacle.empty()) return {};
  Input input = language.lexer(result.lexer).read(result.text, result.rule, {});
  TokenStream* stream = std::get_if<TokenStream>(&input);
  return stream == nullptr ? std::vector<Token>() : std::move(stream->tokens);
}

Colour colour_of_token(const Language& language, SymbolId terminal, std::string_view text) {
  const Symbol& symbol = language.grammar().symbol(terminal);
  const bool is_fixed = symbol.rule != kNone ? literal_of(language.syntax().rules[symbol.rule]) != nullptr
                                             : symbol.expression != nullptr && symbol.expression->text == text;
  if (std::ranges::any_of(text, is_digit) && !is_name_start(text.front()) && is_name_part(text.back())) {
    return Colour::Number;
  }
  if (is_name_start(text.front())) return is_fixed ? Colour::Keyword : Colour::Word;
  return is_fixed || std::ranges::none_of(text, is_name_part) ? Colour::Operator : Colour::Text;
}

void colour_sample(const Language& language, const SampleResult& result, std::vector<ColouredSpan>& spans) {
  if (!result.sample->files.empty()) return;
  for (const Token& token : tokens_of_sample(language, result)) {
    const std::string_view text = token.span.in(result.text);
    if (std::ranges::all_of(text, is_space)) continue;
    const Colour colour = colour_of_token(language, token.terminal, text);
    // Line by line, so that the comment marks between the lines keep their colour.
    for (uint32_t begin = 0; begin < text.size();) {
      const auto end = static_cast<uint32_t>(std::min(text.find('\n', begin), text.size()));
      spans.push_back({result.sample->text.in_file({token.span.begin + begin, token.span.begin + end}), colour});
      begin = end + 1;
    }
  }
}

std::vector<ColouredSpan> cut_at_line_ends(const SourceFile& file, const std::vector<ColouredSpan>& sorted) {
  std::vector<ColouredSpan> cut;
  uint32_t taken = 0;
  for (const ColouredSpan& whole : sorted) {
    if (whole.span.begin < taken) continue;
    taken = whole.span.end;
    if (!whole.span.empty() && std::ranges::none_of(whole.span.in(file.text()), is_line_end)) {
      cut.push_back(whole);
      continue;
    }
    for (uint32_t line = file.line_of(whole.span.begin); line <= file.line_of(whole.span.end); ++line) {
      const Span part{std::max(whole.span.begin, file.line(line).begin), std::min(whole.span.end, file.line(line).end)};
      if (part.begin < part.end) cut.push_back({part, whole.colour, whole.is_definition});
    }
  }
  return cut;
}

}  // namespace

std::vector<ColouredSpan> colours(const NameIndex& index, std::span<const SampleResult> samples) {
  std::vector<ColouredSpan> spans;
  colour_names(index, spans);
  colour_terminals(index.syntax(), spans);
  colour_tags(index.language().tags(), spans);
  for (const SampleResult& result : samples) colour_sample(index.language(), result, spans);
  std::ranges::stable_sort(spans, {}, [](const ColouredSpan& coloured) { return coloured.span.begin; });
  return cut_at_line_ends(index.language().file(), spans);
}

}  // namespace earley::editing
