#include "engine/notations/jison/body.h"

#include <algorithm>
#include <unordered_set>

#include "engine/syntax/target_code.h"

namespace earley::jison {

bool BodyParser::reach_piece() {
  if (cursor_.offset() == known_piece_) return true;
  source_.skip_gap();
  const uint32_t begin = cursor_.offset();
  const bool ends = cursor_.at_end() || cursor_.peek() == ';' || cursor_.sees("%%") || source_.take_rule_head();
  cursor_.seek(begin);
  if (!ends) known_piece_ = begin;
  return !ends;
}

void BodyParser::read_piece(Alternative& alternative) {
  if (alternative.where.span.empty() && depth() == 0) {
    action_.reset();
    labelled_.clear();
  }
  const uint32_t begin = cursor_.offset();
  if (action_)
    return fail(cursor_.next_word(),
                "In Jison an action ends its alternative. Put a `|` or a `;` after it, or move it to the end.");
  if (depth() == 0 && source_.sees_code()) return read_action(alternative);
  if (!alternative.precedence.empty()) return fail_expecting("an action, `|` or `;` after the `%prec`");
  if (depth() == 0 && cursor_.accept_word("%prec")) return read_precedence(alternative);
  if (source_.sees_symbol()) {
    alternative.items.push_back(source_.take_symbol());
  } else if (cursor_.accept("(")) {
    alternative.items.push_back(read_group(begin, ')'));
  } else if (cursor_.peek() == '[' && !alternative.items.empty() && read_quoted(']')) {
    labelled_.push_back(alternative.items.back().where.span.begin);
  }
}

bool BodyParser::read_suffix(Expression& item) {
  return item.kind != Expression::Kind::Repeat && ExpressionParser::read_suffix(item);
}

void BodyParser::read_precedence(Alternative& alternative) {
  source_.skip_gap();
  if (!source_.sees_symbol()) return fail_expecting("a token");
  alternative.precedence.push_back(source_.take_symbol());
}

void BodyParser::read_action(const Alternative& alternative) {
  action_ = source_.take_code();
  if (!action_) return give_up();
  const std::string_view code = source_.syntax.text_at(*action_);
  if (code.find("return") != std::string_view::npos || code.find("YYACCEPT") != std::string_view::npos)
    source_.details.returning_actions.push_back(action_->span);
  mention_symbols(alternative, action_->span);
}

/// `$name`, `@name` and `$name2` in an action refer to the symbols, and must follow when one is renamed.
void BodyParser::mention_symbols(const Alternative& alternative, Span action) {
  std::unordered_set<std::string_view> visible;
  for (const Expression& item : alternative.items) {
    if (item.kind == Expression::Kind::Name && !std::ranges::binary_search(labelled_, item.where.span.begin))
      visible.insert(item.text);
  }
  for (Span name : sigil_names(cursor_.text(), action, "$@")) {
    while (!visible.contains(name.in(cursor_.text())) && is_digit(cursor_.text()[name.end - 1])) --name.end;
    if (visible.contains(name.in(cursor_.text())))
      source_.syntax.mentions.push_back({cursor_.at(name), std::string(name.in(cursor_.text()))});
  }
}

}  // namespace earley::jison
