#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/notation/bnf/symbols.h"

namespace earley::bnf {
namespace {

/// Collects the first doubtful place of each kind, and what in the file shows that its author meant it.
class Doubts {
 public:
  Doubts(const Syntax& syntax, const Dialect& dialect)
      : syntax_(syntax), text_(syntax.files[kMainFile]->text()), dialect_(dialect) {}

  void look_at(const Rule& rule) {
    for (size_t index = 0; index < rule.alternatives.size(); ++index) {
      const Alternative& alternative = rule.alternatives[index];
      if (alternative.where.span.empty() && index + 1 < rule.alternatives.size()) look_at_empty(alternative.where);
      if (dialect_.style != Style::Textbook) look_at(alternative.items, false);
    }
  }

  std::vector<Diagnostic> diagnostics() && {
    std::vector<Diagnostic> found;
    for (auto& [kind, diagnostic] : doubts_) {
      if (!meant_.contains(kind)) found.push_back(std::move(diagnostic));
    }
    return found;
  }

 private:
  using Kind = Expression::Kind;

  void look_at_empty(Location where) {
    const uint32_t at = where.span.begin;
    const size_t next = text_.find_first_not_of(" \t", at);
    if (next == std::string_view::npos) return;
    if (text_[at - 1] == '|' && text_[at] == '|') {
      doubt('|', {where.file, {at - 1, at + 1}}, "`||` is read as two bars with an empty alternative between them.");
    } else if (text_[at - 1] != '|' && is_line_end(text_[next])) {
      doubt('^', {where.file, {at - 1, at}},
            "Nothing stands before the first `|`, so the rule has an empty alternative.");
    }
  }

  void look_at(const std::vector<Expression>& items, bool is_repeated) {
    for (const Expression& item : items) {
      if (item.kind == Kind::Name) continue;
      const std::string_view written = syntax_.text_at(item.where);
      const bool has_same_brackets = item.kind == Kind::Repeat && item.children[0].where == item.where;
      if (item.kind == Kind::Literal || item.kind == Kind::CharacterSet) look_at_terminal(item, written);
      if (has_same_brackets) look_at_brackets(item.children[0], written);
      if (item.kind == Kind::Sequence && !is_repeated && written.starts_with('(')) look_at_brackets(item, written);
      if (item.kind == Kind::Repeat && !has_same_brackets && &item != &items.back()) look_at_postfix(item);
      look_at(item.children, item.kind == Kind::Repeat || item.kind == Kind::Choice);
    }
  }

  void look_at_terminal(const Expression& terminal, std::string_view written) {
    const bool is_mark = terminal.text.size() == 1 && std::string_view("([{*+?").find(terminal.text) != text_.npos;
    if (is_mark && dialect_.style == Style::Quoted) {
      meant_.insert(terminal.text[0]);
    } else if (is_mark) {
      doubt(terminal.text[0], terminal.where,
            fmt::format("`{}` is read as a terminal here. Quote the terminals, and it is an operator.", written));
    }
    if (dialect_.backslash == Backslash::Escapes) return;
    for (const std::string_view escape : {"\\n", "\\t", "\\r"}) {
      if (written.find(escape) == std::string_view::npos) continue;
      doubt('\\', terminal.where,
            fmt::format("`{}` is read as two characters: W3C grammars have no escapes, and write `#xA`.", escape));
    }
  }

  void look_at_brackets(const Expression& group, std::string_view written) {
    const char open = written[0];
    if (group.kind != Kind::Sequence || group.children.size() != 1) {
      if (open != '(') meant_.insert(open);
    } else if (group.children[0].kind == Kind::Name && !group.children[0].text.starts_with('?')) {
      const std::string_view reading = open == '(' ? "a group" : open == '[' ? "an option" : "a repetition";
      doubt(open, group.where,
            fmt::format("These brackets are read as {} of `{}`. Quote them if they are terminals.", reading,
                        syntax_.text_at(group.children[0].where)));
    }
  }

  /// `E + T`.
  void look_at_postfix(const Expression& repeat) {
    const uint32_t mark = repeat.where.span.end - 1;
    if (text_[mark] == '}' || !is_blank(text_[mark - 1]) || repeat.children[0].kind != Kind::Name) return;
    doubt(text_[mark], {repeat.where.file, {mark, mark + 1}},
          fmt::format("`{}` is read as an operator on `{}`. Quote it if it is a terminal.", text_[mark],
                      syntax_.text_at(repeat.children[0].where)));
  }

  void doubt(char kind, Location where, std::string message) {
    doubts_.try_emplace(kind, Diagnostic{where, Severity::Information, "unclear-notation", std::move(message)});
  }

  const Syntax& syntax_;
  std::string_view text_;
  const Dialect& dialect_;
  /// By the character in doubt.
  std::map<char, Diagnostic> doubts_;
  std::set<char> meant_;
};

}  // namespace

void explain_unclear_spellings(Syntax& syntax, const Dialect& dialect) {
  Doubts doubts(syntax, dialect);
  for (const Rule& rule : syntax.rules) doubts.look_at(rule);
  std::ranges::move(std::move(doubts).diagnostics(), std::back_inserter(syntax.diagnostics));
}

}  // namespace earley::bnf
