#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/notations/bnf/symbols.h"
#include "engine/text/words.h"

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
      if (dialect_.style != Quoting::Textbook) look_at(alternative.items, false);
      if (dialect_.style != Quoting::Quoted) look_at_words(alternative.items);
      look_at_whole(alternative);
    }
    if (dialect_.style != Quoting::Quoted) look_at_lines(rule);
  }

  /// `Grammar:` or `G = (V, T, P, S)` above rules with arrows.
  void look_at_heading() {
    if (syntax_.rules.size() < 2 || syntax_.start || !is_weak_mark(dialect_.mark)) return;
    const auto last = head_at(text_, syntax_.rules.back().definitions[0].whole.begin);
    if (!last || is_weak_mark(last->mark.in(text_))) return;
    doubt('h', syntax_.rules[0].where(),
          "This is read as the first rule, where sentences start. If it is a heading, make it a comment.");
  }

  /// Without quotes, `B -> #` and `E -> E // E | n` lose the rest of their line.
  void look_at_comments(const RuleIndex& rules) {
    for (const Comment& comment : syntax_.comments) {
      const Span mark{comment.where.span.begin, comment.content.begin};
      if (comment.content.end != comment.where.span.end) continue;
      if (dialect_.style == Quoting::Quoted && mark.in(text_) != "--") continue;
      if (!could_be_symbols(comment.content.in(text_), rules) || !ends_an_alternative(mark.begin)) continue;
      doubt('#', {kMainFile, mark},
            fmt::format("`{}` starts a comment here. If it is a terminal, quote the terminals.", mark.in(text_)));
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

  /// Each word is one character or a rule's name.
  static bool could_be_symbols(std::string_view words, const RuleIndex& rules) {
    while (!words.empty()) {
      const std::string_view word = words.substr(0, words.find_first_of(" \t|"));
      const std::string_view name = angled_name_length(word) == word.size() ? without_angles(word) : word;
      if (character_end(word, 0) < word.size() && !rules.contains(name)) return false;
      words.remove_prefix(std::min(word.size() + 1, words.size()));
    }
    return true;
  }

  /// Whether one ends on the line of `offset`.
  bool ends_an_alternative(uint32_t offset) {
    const SourceFile& file = *syntax_.files[kMainFile];
    if (ends_on_line_.empty()) {
      ends_on_line_.resize(file.line_count());
      for (const Rule& rule : syntax_.rules) {
        for (const Alternative& each : rule.alternatives) ends_on_line_[file.line_of(each.where.span.end)] = true;
      }
    }
    return ends_on_line_[file.line_of(offset)];
  }

  void look_at_whole(const Alternative& alternative) {
    const std::string_view written = syntax_.text_at(alternative.where);
    const bool may_have_empty_quotes = written.find("''") != written.npos || written.find("\"\"") != written.npos;
    if (is_for_nltk_ && may_have_empty_quotes &&
        std::ranges::any_of(blank_separated(text_, alternative.where.span),
                            [&](Span word) { return word.in(text_) == "''" || word.in(text_) == "\"\""; })) {
      doubt('q', alternative.where,
            "Empty quotes are read as nothing. But NLTK takes them for a terminal that no word matches. Write nothing "
            "instead.");
    }
    if (alternative.items.empty()) {
      if (!is_lone_word_for_empty(written)) return;
      doubt('e', alternative.where,
            fmt::format("`{}` is read as nothing, like `ε`. Quote it if it is a terminal.", written));
    } else if (dialect_.style != Quoting::Quoted && is_ellipsis(written) &&
               alternative.items[0].kind != Kind::CharacterSet) {
      doubt('.', alternative.where,
            fmt::format("`{}` is read as a terminal. It is a range only between digits or letters: `0 | ... | 9`.",
                        written));
    }
  }

  /// ` (0.4)` or ` (1)`, set apart from what goes before.
  bool is_number_in_brackets(const Expression& open) const {
    const Span span = open.where.span;
    const size_t end = text_.find_first_not_of("0123456789.", span.end);
    return is_blank(text_[span.begin - 1]) && end > span.end && end < text_.size() && text_[end] == ')';
  }

  void look_at_words(const std::vector<Expression>& items) {
    for (size_t index = 0; index < items.size(); ++index) {
      const std::string_view word = items[index].text;
      if (word.empty() || (is_ascii(word[0]) && is_name_part(word[0]))) continue;
      const bool follows_list_mark = index > 1 && (items[index - 2].text == "," || items[index - 2].text == ";");
      if (word == dialect_.mark && !is_weak_mark(word) && follows_list_mark) {
        doubt('>', items[index].where,
              fmt::format("`{}` is read as a terminal here. Start each rule on a line of its own.", word));
      } else if (word == "∣" || word == "│" || word == "｜" || word == "¦") {
        doubt('b', items[index].where, fmt::format("`{}` is read as a terminal. Type `|` to part alternatives.", word));
      } else if (word == "/" && dialect_.bars == 0) {
        doubt('/', items[index].where, "`/` is read as a terminal. Type `|` to part alternatives.");
      } else if (word == "*" || word == "+") {
        meant_.insert('/');
      } else if (word == "(" && index > 0 && index + 3 == items.size() && is_number_in_brackets(items[index])) {
        doubt('n', items[index].where,
              "This number and its brackets are read as terminals. A weight is written `[0.4]`.");
      } else if (word == "--" && index + 3 < items.size()) {
        doubt('-', items[index].where, "`--` is read as a terminal here. `#` starts a comment.");
      }
    }
  }

  /// The C and Java standards give each alternative a line under `name:`, and have no bars.
  void look_at_lines(const Rule& rule) {
    if (dialect_.mark != ":" || dialect_.closer != '\0' || rule.alternatives.size() != 1) return;
    const SourceFile& file = *syntax_.files[kMainFile];
    const Span body = rule.alternatives[0].where.span;
    const uint32_t first_line = file.line_of(body.begin);
    if (first_line == file.line_of(rule.where().span.begin) || first_line == file.line_of(body.end)) return;
    doubt('l', rule.where(), "This rule's lines are read as one alternative. Put `|` between them if each is its own.");
  }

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
      if (item.kind == Kind::Difference) look_at_difference(item);
      look_at(item.children, item.kind == Kind::Repeat || item.kind == Kind::Choice);
    }
  }

  void look_at_terminal(const Expression& terminal, std::string_view written) {
    const bool is_mark = terminal.text.size() == 1 && std::string_view("([{*+?").find(terminal.text) != text_.npos;
    if (is_mark && dialect_.style == Quoting::Quoted) {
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

  /// `E - T`, in a file that is neither W3C's nor ISO's.
  void look_at_difference(const Expression& difference) {
    const auto is_name = [](const Expression& side) { return side.kind == Kind::Name; };
    if (dialect_.is_w3c || dialect_.mark == "=" || !std::ranges::all_of(difference.children, is_name)) return;
    doubt('d', difference.where, "`-` is read as \"but not\" here. Quote it if it is a terminal.");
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
  bool is_for_nltk_ = syntax_.files[kMainFile]->extension().ends_with("cfg");
  /// By the character in doubt, or a letter for a doubt of another kind.
  std::map<char, Diagnostic> doubts_;
  std::set<char> meant_;
  /// Filled on first use.
  std::vector<bool> ends_on_line_;
};

}  // namespace

void explain_unclear_spellings(Syntax& syntax, const Dialect& dialect, const RuleIndex& rules) {
  Doubts doubts(syntax, dialect);
  for (const Rule& rule : syntax.rules) doubts.look_at(rule);
  doubts.look_at_heading();
  doubts.look_at_comments(rules);
  std::ranges::move(std::move(doubts).diagnostics(), std::back_inserter(syntax.diagnostics));
}

}  // namespace earley::bnf
