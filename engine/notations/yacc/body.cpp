#include "engine/notations/yacc/body.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace earley::yacc {
namespace {

constexpr auto kDirectivesInRules =
    std::to_array<std::string_view>({"prec", "empty", "dprec", "merge", "expect", "expect-rr"});

}  // namespace

bool BodyParser::read(Rule& rule, Span head) {
  actions_.clear();
  labelled_.clear();
  const size_t first = rule.alternatives.size();
  Definition& definition = rule.definitions.back();
  definition.body = read_body(rule);
  definition.whole.end = !failed() && cursor_.accept(";") ? cursor_.offset() : definition.body.end;
  definition.mark = {head.end - 1, head.end};
  if (definition.whole.end > definition.body.end)
    definition.terminator = {definition.whole.end - 1, definition.whole.end};
  const bool head_has_label = head.in(cursor_.text()).find('[') != std::string_view::npos;
  for (Alternative& alternative : std::span(rule.alternatives).subspan(first)) {
    finish_alternative(rule, alternative, head_has_label);
  }
  return !failed();
}

bool BodyParser::reach_piece() {
  if (cursor_.offset() == known_piece_) return true;
  cursor_.skip_space();
  if (!sees_piece()) return false;
  known_piece_ = cursor_.offset();
  return true;
}

bool BodyParser::sees_piece() {
  if (cursor_.peek() == ';') return skip_semicolons_before_bar();
  if (cursor_.peek() != '%') return !cursor_.at_end() && !source_.sees_rule_head();
  if (cursor_.sees("%?")) return true;
  const uint32_t begin = cursor_.offset();
  const bool belongs = std::ranges::count(kDirectivesInRules, source_.take_directive()) > 0;
  cursor_.seek(begin);
  return belongs;
}

/// A rule may go on after its semicolon: `a: b; | c`.
bool BodyParser::skip_semicolons_before_bar() {
  const uint32_t begin = cursor_.offset();
  while (cursor_.accept(";")) cursor_.skip_space();
  if (cursor_.peek() == '|') return true;
  cursor_.seek(begin);
  return false;
}

void BodyParser::read_piece(Alternative& alternative) {
  if (alternative.where.span.empty()) last_action_.reset();
  const uint32_t begin = cursor_.offset();
  const char first = cursor_.peek();
  if (starts_symbol(first)) {
    make_action_a_rule(alternative);
    read_symbol(alternative.items);
  } else if (first == '[') {
    read_label(alternative);
    note(Piece::Kind::Label, begin);
  } else if (cursor_.accept("%?")) {
    read_action(alternative, begin);
    alternative.items.push_back({.kind = Expression::Kind::Predicate, .where = cursor_.since(begin)});
  } else if (first == '%') {
    read_directive(alternative);
    note(Piece::Kind::Directive, begin);
  } else if (cursor_.accept(",")) {
    note(Piece::Kind::Comma, begin);
  } else if (first == '{' || cursor_.accept("=") || (first == '<' && source_.skip_tag())) {
    note(first == '=' ? Piece::Kind::Equals : Piece::Kind::Tag, begin);
    read_action(alternative, begin);
  }
}

void BodyParser::note(Piece::Kind kind, uint32_t begin) {
  if (cursor_.offset() > begin) source_.details.rule_pieces.push_back({kind, cursor_.since(begin).span});
}

void BodyParser::read_symbol(std::vector<Expression>& symbols) {
  if (!starts_symbol(cursor_.peek())) return fail_expecting("a token");
  std::optional<Expression> symbol = source_.take_symbol();
  if (!symbol) return fail(cursor_.next_word(), source_.symbol_problem());
  if (check_encoding(symbol->where.span.begin)) symbols.push_back(std::move(*symbol));
}

void BodyParser::read_directive(Alternative& alternative) {
  const std::string directive = source_.take_directive();
  if (directive == "empty") return;
  cursor_.skip_space();
  if (directive == "prec") {
    alternative.precedence.clear();
    read_symbol(alternative.precedence);
  } else if (directive == "merge") {
    if (cursor_.peek() != '<' || !source_.skip_tag()) fail_expecting("a `<function>`");
  } else if (const std::optional<uint32_t> number = cursor_.take_number(); !number) {
    fail_expecting("a number");
  } else if (directive == "dprec") {
    alternative.dynamic_precedence = *number;
  }
}

void BodyParser::read_action(Alternative& alternative, uint32_t begin) {
  cursor_.skip_space();
  if (cursor_.peek() != '{') return fail_expecting("an action");
  const uint32_t brace = cursor_.offset();
  if (!source_.code.skip("{", "}")) return fail(cursor_.next_word(), "This `{` has no closing `}`.");
  note(Piece::Kind::Code, brace);
  make_action_a_rule(alternative);
  last_action_ = cursor_.since(begin);
  actions_.push_back(last_action_->span);
}

void BodyParser::read_label(const Alternative& alternative) {
  if (!last_action_ && alternative.items.empty()) return;
  if (read_quoted(']') && !last_action_) labelled_.push_back(alternative.items.back().where.span.begin);
}

void BodyParser::make_action_a_rule(Alternative& alternative) {
  if (!last_action_) return;
  const Location where = *std::exchange(last_action_, std::nullopt);
  action_rules.push_back({.name = fmt::format("$@{}", action_rules.size() + 1),
                          .definitions = {{where, where.span, where.span}},
                          .alternatives = {{.where = where}},
                          .implicit = true});
  alternative.items.push_back({.kind = Expression::Kind::Name, .where = where, .text = action_rules.back().name});
}

void BodyParser::finish_alternative(const Rule& rule, Alternative& alternative, bool head_has_label) {
  if (alternative.precedence.empty() && !source_.default_precedence) {
    // The end of the input stands for "no precedence".
    const uint32_t end = alternative.where.span.end;
    alternative.precedence.push_back({.kind = Expression::Kind::EndOfInput, .where = cursor_.at({end, end})});
  }
  // `$name` and `@name` in an action refer to the symbols, and must follow when one is renamed.
  std::unordered_set<std::string_view> visible;
  auto action = std::ranges::lower_bound(actions_, alternative.where.span.begin, {}, &Span::begin);
  for (; action != actions_.end() && action->end <= alternative.where.span.end; ++action) {
    for (const Span name : sigil_names(cursor_.text(), *action, "$@")) {
      if (visible.empty()) {
        visible.insert(head_has_label ? std::string_view() : rule.name);
        for (const Expression& item : alternative.items) {
          if (!std::ranges::binary_search(labelled_, item.where.span.begin))
            visible.insert(item.where.span.in(cursor_.text()));
        }
      }
      const std::string_view text = name.in(cursor_.text());
      if (visible.contains(text)) source_.syntax.mentions.push_back({cursor_.at(name), std::string(text)});
    }
  }
}

}  // namespace earley::yacc
