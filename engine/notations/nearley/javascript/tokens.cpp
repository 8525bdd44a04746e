#include "engine/notations/nearley/javascript/tokens.h"

#include <array>
#include <utility>
#include <vector>

#include "engine/lexer/character_lexer.h"
#include "engine/syntax/pasted.h"
#include "engine/syntax/target_code.h"
#include "engine/text/characters.h"

namespace earley::nearley {

namespace {

/// Where one is the start of another, the longer comes first.
constexpr auto kLongSigns = std::to_array<std::string_view>(
    {"===", "!==", "...", "=>", "==", "!=", "<=", ">=", "+=", "-=", "&&", "||", "??", "?.", "++", "--"});

bool is_in_identifier(char c) { return is_name_part(c) || c == '$'; }

class CodeTokenizer {
 public:
  CodeTokenizer(const Syntax& syntax, Location code, std::deque<CodeToken>& tokens)
      : text_(syntax.files[code.file]->text().substr(0, code.span.end)),
        file_(code.file),
        offset_(code.span.begin),
        tokens_(tokens),
        first_(tokens.size()) {
    text_ = text_.substr(0, offset_ + valid_utf8_prefix(text_.substr(offset_)));
  }

  void run() && {
    while (offset_ < text_.size()) read_token();
    for (const Open open : open_) tokens_[open.token].last = static_cast<uint32_t>(tokens_.size() - 1);
  }

 private:
  using Kind = CodeToken::Kind;

  struct Open {
    uint32_t token;
    bool is_in_template = false;
  };

  void read_token() {
    const std::string_view rest = text_.substr(offset_);
    const char first = rest[0];
    if (is_space(first) || wide_blank_length(rest) > 0 || rest.starts_with(kByteOrderMark)) {
      starts_line_ |= is_line_end(first);
      offset_ = character_end(text_, offset_);
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      offset_ = code_piece_end(text_, offset_);
    } else if (is_in_identifier(first)) {
      take(is_digit(first) ? Kind::Number : Kind::Name,
           std::ranges::find_if_not(rest, is_in_identifier) - rest.begin());
    } else if (first == '`') {
      ++offset_;
      read_template_part(true);
    } else if (first == '}' && !open_.empty() && open_.back().is_in_template) {
      ++offset_;
      add_sign(")");
      add_sign("+");
      read_template_part(false);
    } else if (const size_t end = first == '"' || first == '\'' ? code_piece_end(text_, offset_) : 0;
               end > offset_ + 1) {
      ++offset_;
      take(Kind::Text, end - offset_ - 1);
      ++offset_;
    } else if (const size_t length = first == '/' && expects_operand() ? regex_length(rest) : 0) {
      take(Kind::Regex, length);
    } else {
      const auto sign = std::ranges::find_if(kLongSigns, [&](std::string_view each) { return rest.starts_with(each); });
      take(Kind::Sign, sign == kLongSigns.end() ? 1 : sign->size());
    }
  }

  /// From after the back quote, or after the `}` of a substitution.
  void read_template_part(bool is_first) {
    size_t end = offset_;
    while (end < text_.size() && text_[end] != '`' && !text_.substr(end).starts_with("${"))
      end += text_[end] == '\\' ? 2 : 1;
    end = std::min(end, text_.size());
    const bool goes_on = text_.substr(end).starts_with("${");
    if (is_first && goes_on) add_sign("(");
    take(Kind::Text, end - offset_);
    offset_ = std::min(offset_ + (goes_on ? 2 : 1), text_.size());
    if (goes_on) {
      add_sign("+");
      add_sign("(");
      open_.back().is_in_template = true;
    } else if (!is_first) {
      add_sign(")");
    }
  }

  bool expects_operand() const {
    if (tokens_.size() == first_) return true;
    const CodeToken& last = tokens_.back();
    return last.kind == Kind::Sign ? !last.is_any_of({")", "]", "}"})
                                   : last.is_any_of({"return", "case", "typeof", "default"});
  }

  /// With its flags. 0 where the line does not close it.
  size_t regex_length(std::string_view rest) {
    bool is_in_class = false;
    size_t at = 1;
    for (; offset_ >= unclosed_until_ && at < rest.size() && !is_line_end(rest[at]); ++at) {
      if (rest[at] == '/' && !is_in_class)
        return std::find_if_not(rest.begin() + at + 1, rest.end(), is_lower) - rest.begin();
      if (rest[at] == '[' || rest[at] == ']') is_in_class = rest[at] == '[';
      if (rest[at] == '\\') ++at;
    }
    unclosed_until_ = std::max(unclosed_until_, offset_ + at);
    return 0;
  }

  void take(Kind kind, size_t length) {
    add(kind, text_.substr(offset_, length), length);
    offset_ += length;
  }

  void add_sign(std::string_view sign) { add(Kind::Sign, sign, 0); }

  void add(Kind kind, std::string_view text, size_t length) {
    const auto index = static_cast<uint32_t>(tokens_.size());
    const Span span{static_cast<uint32_t>(offset_), static_cast<uint32_t>(offset_ + length)};
    tokens_.push_back({kind, std::exchange(starts_line_, false), index, text, {file_, span}});
    if (kind != Kind::Sign) return;
    if (tokens_.back().is_any_of({"(", "[", "{"})) open_.push_back({index});
    if (tokens_.back().is_any_of({")", "]", "}"}) && !open_.empty()) {
      tokens_[open_.back().token].last = index;
      open_.pop_back();
    }
  }

  std::string_view text_;
  FileId file_;
  size_t offset_;
  std::deque<CodeToken>& tokens_;
  size_t first_;
  std::vector<Open> open_;
  bool starts_line_ = true;
  /// So that a long line of slashes is searched once.
  size_t unclosed_until_ = 0;
};

}  // namespace

void add_code_tokens(const Syntax& syntax, Location code, std::deque<CodeToken>& tokens) {
  CodeTokenizer(syntax, code, tokens).run();
}

std::string value_of_text(std::string_view text) {
  std::u32string units;
  while (!text.empty()) {
    const bool is_escape = text[0] == '\\' && text.size() > 1;
    text.remove_prefix(is_escape ? 1 : 0);
    const std::optional<char32_t> escaped =
        is_escape && text[0] != 'a' && text[0] != 'U' ? take_escape(text) : std::nullopt;
    const char32_t unit = escaped ? *escaped : take_character(text);
    if (escaped || !is_escape || unit != '\n') units += unit;
  }
  return text_of_units(units, CodeUnit::Utf16).value_or("\uFFFD");
}

}  // namespace earley::nearley
