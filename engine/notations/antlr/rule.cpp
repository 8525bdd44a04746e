#include "engine/notations/antlr/rule.h"

#include <fmt/core.h>

#include <utility>

#include "engine/notations/antlr/body.h"
#include "engine/notations/antlr/references.h"

namespace earley::antlr {
namespace {

class RuleReader {
 public:
  explicit RuleReader(Source& source) : source_(source), cursor_(source.cursor) {}

  bool read(GrammarFile& file, const std::string& mode) {
    const uint32_t begin = cursor_.offset();
    const bool is_fragment = source_.accept_before_name("fragment");
    for (const std::string_view modifier : {"public", "protected", "private"}) {
      const uint32_t word = cursor_.offset();
      if (!source_.accept_before_name(modifier)) continue;
      refuse_word(kSyntaxErrorInFour, cursor_.since(word).span, fmt::format("A rule cannot be `{}`", modifier));
    }
    const Span modifiers = cursor_.since(begin).span;
    const std::optional<Span> name = source_.expect_name("a rule");
    if (!name) return false;

    Rule rule{.name = std::string(name->in(cursor_.text()))};
    in_lexer_ = is_token_name(rule.name);
    if (in_lexer_) {
      rule.kind = is_fragment ? Rule::Kind::Fragment : Rule::Kind::Token;
      rule.mode = mode;
    } else if (is_fragment) {
      refuse_word(kSyntaxErrorInFour, modifiers, "Only a lexer rule can be a fragment");
    }
    const size_t first_code = source_.syntax.code.size();
    BodyParser body(source_, rule, outline_, file.ignore_case);
    if (!read_rule_prequel(rule, body)) return false;
    Definition definition{.name = cursor_.at(*name), .body = body.read()};
    const bool complete = !body.failed() && source_.expect(";");
    definition.whole = {begin, complete ? cursor_.offset() : definition.body.end};
    definition.mark = {definition.body.begin - 1, definition.body.begin};
    if (complete) definition.terminator = {definition.whole.end - 1, definition.whole.end};
    const bool has_ended = complete && skip_handlers();
    rule.definitions.push_back(definition);
    mention_references(source_, rule, outline_.rewrites, first_code);
    file.rules.push_back(std::move(rule));
    if (!outline_.is_plain()) source_.outline.rules.emplace(name->begin, std::move(outline_));
    return has_ended;
  }

 private:
  /// What may stand between a rule's name and its colon, in the order that ANTLR wants.
  enum class Clause : uint8_t { None, Parameters, Returns, Throws, Locals, Options, Scope, Action };

  void refuse_word(ErrorNumber number, Span word, std::string_view cause) {
    source_.refuse(number, word, cause).fixes.push_back({"Remove it", {{cursor_.at(word), ""}}});
  }

  /// From after the name to after the colon.
  bool read_rule_prequel(Rule& rule, BodyParser& body) {
    if (source_.accept_next("!")) {
      source_.note(Version::Three, cursor_.offset() - 1);
      if (in_lexer_) source_.refuse({0, 133}, cursor_.since(cursor_.offset() - 1).span, "A lexer rule builds no tree");
    }
    Clause last = Clause::None;
    for (cursor_.skip_space(); !cursor_.accept(":"); cursor_.skip_space()) {
      const Span word = cursor_.next_word();
      const Clause clause = read_clause(rule, body);
      if (clause == Clause::None) return false;
      check_clause(clause, std::exchange(last, clause), word);
    }
    return true;
  }

  void check_clause(Clause clause, Clause last, Span word) {
    const bool is_four = source_.version == Version::Four;
    const bool may_repeat = is_four && !in_lexer_ ? clause >= Clause::Options : clause >= Clause::Scope;
    if (is_four && in_lexer_ && clause != Clause::Options && clause != Clause::Scope) {
      source_.refuse(kSyntaxError, word, "A lexer rule can have only `options { }` before its colon");
    } else if (clause <= last && !(may_repeat && (is_four || clause == last))) {
      source_.refuse(kSyntaxError, word, "This is out of order",
                     fmt::format("After the rule's name come its parameters, `returns`, `throws`, {} and actions.",
                                 is_four ? "`locals`, `options`" : "`options`, `scope`"));
    }
  }

  /// None after an error.
  Clause read_clause(Rule& rule, BodyParser& body) {
    const uint32_t begin = cursor_.offset();
    if (cursor_.peek() == '[') {
      source_.takes_lexer_arguments |= in_lexer_;
      if (in_lexer_) source_.hint(Version::Three);
      return read_code('[', outline_.parameters, Clause::Parameters);
    }
    if (source_.accept_before("returns", '[')) return read_code('[', outline_.returns, Clause::Returns);
    if (source_.accept_before("locals", '[')) {
      source_.note(Version::Four, begin);
      return read_code('[', outline_.locals, Clause::Locals);
    }
    if (source_.accept_before("options", '{')) return read_rule_options(rule, begin);
    if (source_.accept_before_name("throws")) {
      outline_.throws = true;
      return skip_names() ? Clause::Throws : Clause::None;
    }
    if (cursor_.accept_word("scope")) {
      source_.note(Version::Three, begin);
      cursor_.skip_space();
      if (cursor_.peek() == '{') return read_code('{', outline_.scope, Clause::Scope);
      return skip_names() && source_.expect(";") ? Clause::Scope : Clause::None;
    }
    if (cursor_.peek() != '@') {
      source_.expect(":");
      return Clause::None;
    }
    const std::optional<NamedCode> action = source_.read_named_action();
    if (!action) return Clause::None;
    if (!action->scope.empty()) source_.refuse(kSyntaxError, action->scope, "A rule's action has no scope");
    outline_.outer_code.push_back(action->code);
    body.note_action();
    return Clause::Action;
  }

  Clause read_code(char open, Span& code, Clause clause) {
    if (!source_.skip_code(open)) return Clause::None;
    code = source_.last_code();
    return clause;
  }

  Clause read_rule_options(Rule& rule, uint32_t begin) {
    std::optional<OptionList> list = source_.read_options(begin, OptionList::Holder::Rule);
    if (!list) return Clause::None;
    for (const Option& option : list->options) {
      if (option.name == "caseInsensitive" && (option.value == "true" || option.value == "false")) {
        rule.ignore_case = option.value == "true";
      }
    }
    outline_.option_lists.push_back(std::move(*list));
    return Clause::Options;
  }

  /// `a.b.C, D`.
  bool skip_names() {
    do {
      if (!source_.expect_name("a name")) return false;
    } while (source_.accept_next(",") || source_.accept_next("."));
    return true;
  }

  bool skip_handlers() {
    for (bool is_last = false; !is_last;) {
      cursor_.skip_space();
      const uint32_t begin = cursor_.offset();
      is_last = source_.accept_before("finally", '{');
      if (!is_last && !source_.accept_before("catch", '[')) break;
      if (in_lexer_) source_.refuse(kSyntaxErrorInFour, cursor_.since(begin).span, "A lexer rule has no handlers");
      if ((!is_last && !source_.skip_code('[')) || !source_.skip_code('{')) return false;
      outline_.outer_code.push_back(source_.last_code());
    }
    return true;
  }

  Source& source_;
  Cursor& cursor_;
  RuleOutline outline_;
  bool in_lexer_ = false;
};

}  // namespace

bool read_rule(Source& source, GrammarFile& file, const std::string& mode) {
  return RuleReader(source).read(file, mode);
}

}  // namespace earley::antlr
