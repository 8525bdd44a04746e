#include "engine/notations/antlr/rule.h"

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
    for (const std::string_view modifier : {"public", "protected", "private"}) source_.accept_before_name(modifier);
    const std::optional<Span> name = source_.expect_name("a rule");
    if (!name) return false;

    Rule rule{.name = std::string(name->in(cursor_.text()))};
    if (is_token_name(rule.name)) {
      rule.kind = is_fragment ? Rule::Kind::Fragment : Rule::Kind::Token;
      rule.mode = mode;
    }
    const size_t first_code = source_.syntax.code.size();
    BodyParser body(source_, rule, file.ignore_case);
    if (!read_rule_prequel(rule, body)) return false;
    Definition definition{.name = cursor_.at(*name), .body = body.read()};
    const bool complete = !body.failed() && source_.expect(";");
    definition.whole = {begin, complete ? cursor_.offset() : definition.body.end};
    const bool has_ended = complete && skip_handlers();
    rule.definitions.push_back(definition);
    mention_references(source_, rule, body.rewritten, first_code);
    file.rules.push_back(std::move(rule));
    return has_ended;
  }

 private:
  /// From after the name to after the colon.
  bool read_rule_prequel(Rule& rule, BodyParser& body) {
    source_.accept_next("!");
    for (cursor_.skip_space(); !cursor_.accept(":"); cursor_.skip_space()) {
      if (!read_prequel_part(rule, body)) return false;
    }
    return true;
  }

  bool read_prequel_part(Rule& rule, BodyParser& body) {
    const uint32_t begin = cursor_.offset();
    if (cursor_.peek() == '[' && rule.kind != Rule::Kind::Rule) {
      source_.takes_lexer_arguments = true;
      source_.hint(Version::Three);
    }
    if (source_.accept_before("locals", '[')) source_.note(Version::Four, begin);
    if (cursor_.peek() == '[' || source_.accept_before("returns", '[')) return source_.skip_code('[');
    if (source_.accept_before("options", '{')) return read_rule_options(rule);
    if (source_.accept_before_name("throws")) return skip_names();
    if (cursor_.accept_word("scope")) {
      source_.note(Version::Three, begin);
      cursor_.skip_space();
      return cursor_.peek() == '{' ? source_.skip_code('{') : skip_names() && source_.expect(";");
    }
    if (cursor_.peek() != '@') return source_.expect(":");
    if (!source_.skip_named_action()) return false;
    body.note_action();
    return true;
  }

  bool read_rule_options(Rule& rule) {
    const auto options = source_.read_options();
    if (!options) return false;
    for (const Option& option : *options) {
      if (option.name == "caseInsensitive") rule.ignore_case = option.value == "true";
    }
    return true;
  }

  /// `a.b.C, D`.
  bool skip_names() {
    do {
      if (!source_.expect_name("a name")) return false;
    } while (source_.accept_next(",") || source_.accept_next("."));
    return true;
  }

  bool skip_handlers() {
    for (cursor_.skip_space(); source_.accept_before("catch", '['); cursor_.skip_space()) {
      if (!source_.skip_code('[') || !source_.skip_code('{')) return false;
    }
    return !source_.accept_before("finally", '{') || source_.skip_code('{');
  }

  Source& source_;
  Cursor& cursor_;
};

}  // namespace

bool read_rule(Source& source, GrammarFile& file, const std::string& mode) {
  return RuleReader(source).read(file, mode);
}

}  // namespace earley::antlr
