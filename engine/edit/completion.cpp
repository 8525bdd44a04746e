#include "engine/edit/completion.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "engine/analysis/samples.h"
#include "engine/analysis/text_parser.h"
#include "engine/edit/matching.h"
#include "engine/notations/registry.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

struct KnownWord {
  std::string_view text;
  std::string_view detail;
};

constexpr std::array<KnownWord, 14> kKnownTags{{
    {"@sample", "A sentence with exactly one parse"},
    {"@reject", "A sentence with no parse"},
    {"@tree", "The tree of the sample above"},
    {"@ambiguous", "The rule below is ambiguous on purpose"},
    {"@head", "Which child is the head of the rule below"},
    {"@start", "The start symbol"},
    {"@lexer", "How samples are cut into tokens"},
    {"@parser", "The parser that the file is for"},
    {"@notation", "How this file is read"},
    {"@scanner", "The flex file that gives this grammar its tokens"},
    {"@token", "The pattern of a token that only code makes"},
    {"@skip", "A pattern for what the lexer skips"},
    {"@indent", "The tokens for a line end, an indent and a dedent"},
    {"@model", "The model that ranks this grammar's trees"},
}};

constexpr std::array<KnownWord, 7> kKnownOptions{{
    {"from=", "The rule to parse from"},
    {"parses=", "The number of parses to expect"},
    {"lexer=", "The lexer for this sample"},
    {"file=", "Each matching file is a sample"},
    {"except=", "Leaves these files out"},
    {"snapshot", "Each file's tree must match its snapshot"},
    {"escaped", "Reads \\n, \\t, \\\\ and \\xHH"},
}};

class Completer {
 public:
  Completer(const NameIndex& index, uint32_t cursor, const std::stop_token& stop)
      : index_(index), language_(index.language()), file_(index.written_file()), cursor_(cursor), stop_(stop) {}

  Completions complete() && {
    result_.replaced = word_before("");
    if (const Comment* comment = comment_at_cursor()) {
      complete_in_comment(*comment);
    } else if (!is_inside(file_.code_in({0, cursor_}))) {
      complete_in_rule();
    }
    if (result_.items.size() > kMaxCompletions) narrow();
    return std::move(result_);
  }

 private:
  using Kind = Completion::Kind;

  std::string_view typed_since(uint32_t offset) const { return Span{offset, cursor_}.in(file_.text()); }
  bool is_inside(std::span<const Span> before) const { return !before.empty() && cursor_ < before.back().end; }

  Span word_before(std::string_view signs) const {
    const uint32_t line_begin = file_.line_at(cursor_).begin;
    const auto is_part = [&](char byte) { return is_name_part(byte) || signs.find(byte) != std::string_view::npos; };
    Span word{cursor_, cursor_};
    while (word.begin > line_begin && is_part(file_.text()[word.begin - 1])) --word.begin;
    return word;
  }

  void add(std::string text, Kind kind, std::string detail = "") {
    if (offered_.insert(text).second) result_.items.push_back({std::move(text), kind, std::move(detail)});
  }

  void add_all(std::span<const KnownWord> words, Kind kind) {
    for (const KnownWord& word : words) add(std::string(word.text), kind, std::string(word.detail));
  }

  void narrow() {
    const std::string_view word = typed_since(result_.replaced.begin);
    std::erase_if(result_.items, [&](const Completion& item) { return !matches_query(item.text, word); });
    keep_shortest(result_.items, kMaxCompletions, &Completion::text);
    result_.is_narrowed = true;
  }

  // In a rule.

  RuleId rule_at_cursor() const {
    RuleId found = kNone;
    for (const Occurrence& occurrence : index_.occurrences()) {
      if (occurrence.where.file != kMainFile || occurrence.where.span.end >= cursor_) break;
      if (occurrence.role == Occurrence::Role::Definition) found = occurrence.owner;
    }
    return result_.replaced.begin == file_.line_at(cursor_).begin ? kNone : found;
  }

  const Expression* terminal_at_cursor(RuleId rule) const {
    const Expression* found = nullptr;
    if (rule == kNone) return nullptr;
    walk_rule(index_.syntax().rules[rule], [&](const Expression& expression) {
      const Span span = expression.where.span;
      const bool is_terminal = expression.kind != Expression::Kind::Name && !expression.text.empty();
      if (is_terminal && expression.where.file == kMainFile && span.begin < cursor_ && cursor_ < span.end)
        found = &expression;
    });
    return found;
  }

  void complete_in_rule() {
    const RuleId rule = rule_at_cursor();
    const bool in_token = rule != kNone && index_.syntax().rules[rule].kind != Rule::Kind::Rule &&
                          !index_.syntax().rules[rule].alternatives.empty() && !style_.has_declarations();
    if (const Expression* terminal = terminal_at_cursor(rule)) {
      if (in_token || terminal->kind != Expression::Kind::Literal || !file_.is_one_line(terminal->where.span)) return;
      result_.replaced = terminal->where.span;
      return add_literals();
    }
    widen_to_opening_mark();
    for (const Name& name : index_.names()) {
      if (is_usable(name, rule, in_token)) add_name(name, style_.reference(name.text));
    }
    if (!in_token) add_literals();
  }

  /// Takes in the `<` or the quote that begins the word, and the partner that the editor has already added.
  void widen_to_opening_mark() {
    Span& word = result_.replaced;
    word = word_before(std::string(style_.sigils) + (style_.word_joint == "-" ? "-" : ""));
    const std::string_view before = file_.text().substr(0, word.begin);
    const char open = before.empty() ? '\0' : before.back();
    const bool is_quote = (open == '"' || open == '\'') && (before.size() == 1 || is_space(before[before.size() - 2]));
    if (!is_quote && !(open == '<' && style_.angle_brackets)) return;
    --word.begin;
    if (file_.text().substr(word.end).starts_with(is_quote ? open : '>')) ++word.end;
  }

  bool is_usable(const Name& name, RuleId rule, bool in_token) const {
    const auto is_elsewhere = [&](const Occurrence* occurrence) {
      const Location where = occurrence->where;
      const bool has_sigil = style_.sigils.find(name.text[0]) != std::string_view::npos;
      const std::string_view spelling = std::string_view(name.text).substr(has_sigil ? 1 : 0);
      return index_.syntax().text_at(where) == spelling && (where.file != kMainFile || !where.span.touches(cursor_));
    };
    if (std::ranges::none_of(name.occurrences, is_elsewhere)) return false;
    switch (name.kind) {
      case Name::Kind::Rule: return !in_token;
      case Name::Kind::Fragment: return in_token;
      case Name::Kind::Parameter: return name.rule == rule;
      // At the start of a line, it is about to be defined.
      case Name::Kind::Undefined: return rule == kNone;
      default: return true;
    }
  }

  void add_name(const Name& name, std::string text) {
    if (name.kind == Name::Kind::Parameter) return add(std::move(text), Kind::Parameter);
    if (name.kind == Name::Kind::Undefined) return add(std::move(text), Kind::Rule, "not defined yet");
    if (name.kind == Name::Kind::BareTerminal) return add(std::move(text), Kind::Terminal);
    const Rule& rule = index_.syntax().rules[name.rule];
    const Location first = rule.alternatives.empty() ? Location{} : rule.alternatives.front().where;
    add(std::move(text), name.kind == Name::Kind::Rule ? Kind::Rule : Kind::Token,
        excerpt(index_.syntax().text_at(first)) + (rule.alternatives.size() > 1 ? " | …" : ""));
  }

  void add_literals() {
    for (const SymbolId terminal : language_.grammar().terminals()) {
      const Expression* literal = literal_of_terminal(terminal);
      if (literal == nullptr || literal->kind != Expression::Kind::Literal) continue;
      if (literal->where == Location{kMainFile, result_.replaced}) continue;
      add(std::string(index_.syntax().text_at(literal->where)), Kind::Terminal);
    }
  }

  /// The Literal or Name that a terminal always matches, or null.
  const Expression* literal_of_terminal(SymbolId terminal) const {
    const Symbol& symbol = language_.grammar().symbol(terminal);
    if (symbol.rule != kNone) return literal_of(index_.syntax().rules[symbol.rule]);
    if (symbol.expression == nullptr) return nullptr;
    const Expression::Kind kind = symbol.expression->kind;
    return kind == Expression::Kind::Literal || kind == Expression::Kind::Name ? symbol.expression : nullptr;
  }

  // In a comment.

  const Comment* comment_at_cursor() const {
    const std::vector<Comment>& comments = index_.syntax().comments;
    const auto found = std::ranges::find_if(comments, [&](const Comment& comment) {
      return comment.where.file == kMainFile && comment.content.touches(cursor_);
    });
    return found == comments.end() ? nullptr : &*found;
  }

  const Tag* tag_at_cursor() const {
    for (const Tag& tag : language_.tags().all) {
      if (cursor_ <= tag.keyword.end) break;
      if (cursor_ <= file_.line_at(tag.whole.end).end) return &tag;
    }
    return nullptr;
  }

  void complete_in_comment(const Comment& comment) {
    const Tag* tag = tag_at_cursor();
    if (tag == nullptr) return complete_tag_keyword(comment);
    const std::string_view typed = typed_since(tag->keyword.end);
    if (typed.starts_with('(') && typed.find(')') == std::string_view::npos) return complete_option();
    switch (tag->kind) {
      case Tag::Kind::Sample:
      case Tag::Kind::Reject: return complete_sample(*tag);
      case Tag::Kind::Lexer: return add_lexers();
      case Tag::Kind::Parser: return add_parsers();
      case Tag::Kind::Notation: return add_notations();
      case Tag::Kind::Tree:
      case Tag::Kind::Head:
      case Tag::Kind::Start: return add_rule_names();
      default: return;
    }
  }

  void complete_tag_keyword(const Comment& comment) {
    result_.replaced = word_before("@");
    result_.is_in_tag = true;
    const uint32_t begin = std::max(comment.content.begin, file_.line_at(cursor_).begin);
    const std::string_view before = Span{begin, std::max(begin, result_.replaced.begin)}.in(file_.text());
    if (typed_since(result_.replaced.begin).starts_with('@') && std::ranges::none_of(before, is_name_part)) {
      add_all(kKnownTags, Kind::Tag);
    }
  }

  void complete_option() {
    result_.is_in_tag = true;
    const std::string_view before = file_.text().substr(0, word_before("-<").begin);
    if (before.ends_with("from=")) return add_rule_names();
    if (before.ends_with("lexer=")) return add_lexers();
    if (before.ends_with("parses=")) {
      add("any", Kind::Value);
      add("infinite", Kind::Value);
    } else if (before.ends_with('(') || before.ends_with(',') || before.ends_with(' ')) {
      add_all(kKnownOptions, Kind::Option);
    }
  }

  void add_lexers() {
    for (const LexerKind& lexer : index_.syntax().notation->lexers) add(std::string(lexer.name), Kind::Value);
  }

  void add_parsers() {
    for (const std::string_view name : parser_names()) add(std::string(name), Kind::Value);
  }

  void add_notations() {
    for (const std::string& name : notation_names()) add(name, Kind::Value);
  }

  void add_rule_names() {
    result_.replaced = word_before("-");
    for (const Name& name : index_.names()) {
      if (name.kind == Name::Kind::Rule && is_usable(name, kNone, false)) add_name(name, name.text);
    }
  }

  // In a sample.

  /// The sample's text up to a place in the file. The blanks that end a line are not part of it, but count here.
  std::string sample_before(const Sample& sample, uint32_t offset) const {
    if (const std::optional<uint32_t> inside = sample.text.offset_at(offset))
      return sample.text.text().substr(0, *inside);
    const Span text = sample.text.in_file();
    return text.empty() || offset < text.begin ? "" : sample.text.text() + " ";
  }

  void complete_sample(const Tag& tag) {
    const std::vector<Sample>& samples = language_.tags().samples;
    const auto sample = std::ranges::find(samples, tag.keyword, [](const Sample& one) { return one.tag.keyword; });
    if (sample == samples.end() || !sample->files.empty() || language_.grammar().start == kNone) return;
    const TextOptions options{rule_of_sample(language_, *sample), sample->lexer, {kMaxSampleSteps, stop_}};
    if (options.start == kNone) return;

    TextParser parser(language_);
    add_terminals(parser.expected_after(sample_before(*sample, result_.replaced.begin), options), options);
    const std::string_view word = typed_since(result_.replaced.begin);
    const auto continues_word = [&](const Completion& item) { return item.text.starts_with(word); };
    if (word.empty() || std::ranges::any_of(result_.items, continues_word)) return;
    // The word begins nothing that is offered, so it is a token of its own, such as a name or a number.
    result_ = {{cursor_, cursor_}};
    offered_.clear();
    add_terminals(parser.expected_after(sample_before(*sample, cursor_), options), options);
    std::erase_if(result_.items, [](const Completion& item) { return is_name_part(item.text.front()); });
  }

  void add_terminals(std::span<const SymbolId> terminals, const TextOptions& options) {
    const LexerKind lexer = options.lexer ? *options.lexer : language_.lexer_kind();
    for (const SymbolId terminal : terminals) {
      const Symbol& symbol = language_.grammar().symbol(terminal);
      if (terminal == kEndOfInput || (symbol.rule != kNone && index_.syntax().rules[symbol.rule].implicit)) continue;
      const Expression* literal = lexer == kTokenNames ? nullptr : literal_of_terminal(terminal);
      const std::string text =
          literal != nullptr ? literal->text
                             : language_.lexer(lexer).spell(std::span(&terminal, 1), options.start, 0).value_or("");
      if (std::ranges::all_of(text, is_space) || printable(text) != text) continue;
      add(text, literal != nullptr ? Kind::Terminal : Kind::Token, symbol.name);
    }
  }

  const NameIndex& index_;
  const Language& language_;
  const WrittenFile& file_;
  const FileStyle& style_ = index_.style();
  const uint32_t cursor_;
  const std::stop_token& stop_;
  std::unordered_set<std::string> offered_;
  Completions result_;
};

}  // namespace

Completions complete(const NameIndex& index, uint32_t offset, const std::stop_token& stop) {
  return Completer(index, offset, stop).complete();
}

}  // namespace earley::editing
