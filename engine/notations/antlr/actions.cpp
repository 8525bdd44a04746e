#include "engine/notations/antlr/actions.h"

#include <algorithm>
#include <utility>

#include "engine/syntax/target_code.h"

namespace earley::antlr {
namespace {

// In the order of LexerCommand::Kind.
constexpr auto kCommandNames =
    std::to_array<std::string_view>({"skip", "channel", "more", "type", "mode", "pushMode", "popMode"});

class ActionReader {
 public:
  enum class Conditions : uint8_t { Fail, Hold };

  ActionReader(std::string_view text, Location where, Conditions conditions)
      : text_(text.substr(0, where.span.end - 1)), where_(where), conditions_(conditions) {
    for (size_t offset = where.span.begin + 1; offset < text_.size();) offset = add_word(offset);
  }

  LexerAction read() && {
    while (next_ < words_.size()) {
      const std::string_view word = words_[next_];
      if (word == "if" || word == "while" || word == "for" || word == "switch") {
        skip_conditional();
      } else if (word == "else" || ends_statement(word)) {
        ++next_;
      } else {
        read_statement();
      }
    }
    return std::move(action_);
  }

 private:
  static bool ends_statement(std::string_view word) {
    return word == ";" || word == "{" || word == "}" || is_line_end(word[0]);
  }

  size_t add_word(size_t offset) {
    size_t end = std::min(code_piece_end(text_, offset), text_.size());
    while (is_name_part(text_[offset]) && end < text_.size() && is_name_part(text_[end])) ++end;
    const bool is_comment = text_[offset] == '/' && end > offset + 1;
    if (!is_blank(text_[offset]) && !is_comment) words_.push_back(text_.substr(offset, end - offset));
    return end;
  }

  /// Passes a condition and what depends on it. With no brackets round the condition, that is the rest of the action.
  void skip_conditional() {
    action_.understood = false;
    const bool is_bracketed = ++next_ < words_.size() && words_[next_] == "(";
    for (size_t depth = 0; next_ < words_.size();) {
      const std::string_view word = words_[next_++];
      if (word == "(" || word == "{") ++depth;
      if ((word == ")" || word == "}") && depth > 0) --depth;
      if (is_bracketed && depth == 0 && (word == ";" || word == "}" || conditions_ == Conditions::Hold)) return;
      if (!is_bracketed && conditions_ == Conditions::Hold && (word == ":" || ends_statement(word))) return;
    }
  }

  /// `receiver.verb(Owner.ARGUMENT)` or `receiver.verb = Owner.ARGUMENT`.
  void read_statement() {
    std::string_view verb;
    std::string_view argument;
    bool past_verb = false;
    bool is_plain = true;
    for (; next_ < words_.size() && !ends_statement(words_[next_]); ++next_) {
      const std::string_view word = words_[next_];
      if (is_name_part(word[0])) {
        (past_verb ? argument : verb) = word;
      } else if (word == "(" || word == "=") {
        is_plain &= !std::exchange(past_verb, true);
      } else {
        is_plain &= std::string_view("$@.:->)").find(word[0]) != std::string_view::npos;
      }
    }
    std::string name;
    for (const char c : verb) name += to_lower(c);
    if (verb.starts_with('_')) name.erase(0, 1);
    if (name.starts_with("set")) name.erase(0, 3);
    if (name != "text" && !(is_plain && add_command(name, argument))) action_.understood = false;
  }

  bool add_command(std::string_view verb, std::string_view argument) {
    using Kind = LexerCommand::Kind;
    const std::optional<Kind> kind = lexer_command_named(verb);
    if (!kind || takes_argument(*kind) == argument.empty()) return false;
    if (*kind == Kind::Hide && is_default_channel(argument)) return true;
    action_.commands.push_back({*kind, std::string(argument), where_});
    if (*kind == Kind::SetType) {
      const auto begin = static_cast<uint32_t>(argument.data() - text_.data());
      const Span span{begin, static_cast<uint32_t>(begin + argument.size())};
      action_.mentions.push_back({{where_.file, span}, std::string(argument)});
    }
    return true;
  }

  std::string_view text_;
  Location where_;
  Conditions conditions_;
  /// Names, quotes, line ends and single marks.
  std::vector<std::string_view> words_;
  size_t next_ = 0;
  LexerAction action_;
};

}  // namespace

LexerAction read_lexer_action(std::string_view text, Location where) {
  return ActionReader(text, where, ActionReader::Conditions::Fail).read();
}

std::vector<LexerCommand> conditional_commands(std::string_view text, Location where) {
  std::vector<LexerCommand> all = ActionReader(text, where, ActionReader::Conditions::Hold).read().commands;
  for (const LexerCommand& certain : read_lexer_action(text, where).commands) {
    std::erase_if(
        all, [&](const LexerCommand& each) { return each.kind == certain.kind && each.argument == certain.argument; });
  }
  return all;
}

std::optional<LexerCommand::Kind> lexer_command_named(std::string_view name) {
  const auto found = std::ranges::find_if(
      kCommandNames, [&](std::string_view known) { return std::ranges::equal(known, name, {}, to_lower, to_lower); });
  if (found == kCommandNames.end()) return std::nullopt;
  return static_cast<LexerCommand::Kind>(found - kCommandNames.begin());
}

std::string_view name_of(LexerCommand::Kind kind) { return kCommandNames[static_cast<size_t>(kind)]; }

bool takes_argument(LexerCommand::Kind kind) {
  using Kind = LexerCommand::Kind;
  return kind != Kind::Skip && kind != Kind::More && kind != Kind::PopMode;
}

bool is_default_channel(std::string_view channel) {
  return channel == "0" || channel == "DEFAULT_TOKEN_CHANNEL" || channel == "DEFAULT_CHANNEL";
}

}  // namespace earley::antlr
