#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "engine/notations/antlr/actions.h"
#include "engine/notations/antlr/checks/review.h"
#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

/// The constants of every generated lexer.
bool is_reserved(std::string_view name) {
  constexpr auto kReserved = std::to_array<std::string_view>(
      {"DEFAULT_MODE", "DEFAULT_TOKEN_CHANNEL", "EOF", "HIDDEN", "MAX_CHAR_VALUE", "MIN_CHAR_VALUE", "MORE", "SKIP"});
  return std::ranges::count(kReserved, name) > 0;
}

/// The checks of one grammar that ANTLR is run on, with what it imports.
class ModeChecker {
 public:
  ModeChecker(Review& review, FileId root) : review_(review), root_(root), kind_(review.kind_of_root(root)) {
    for (const FileId file : review.files()) {
      if (review.root_of(file) == root) files_.push_back(file);
    }
    for (const FileId file : files_) {
      const FileOutline& outline = review.outline.files[file];
      for (const Span channel : outline.channels) channels_.insert(review.text(file, channel));
      // The lexer of a combined grammar does not see its `tokens { }`.
      for (const Span token :
           kind_ == GrammarKind::Lexer ? std::span(outline.declared_tokens) : std::span<const Span>())
        declared_.insert(review.text(file, token));
      for (const ModeStatement& mode : outline.modes) {
        modes_[review.text(file, mode.name)] |= mode.has_token && file != root;
      }
    }
  }

  void check() {
    for (const FileId file : files_) {
      for (const ModeStatement& mode : review_.outline.files[file].modes) check_mode(file, mode);
      for (const Span channel : review_.outline.files[file].channels) check_channel({file, channel});
    }
    for (const Rule& rule : review_.syntax.rules) {
      if (rule.kind == Rule::Kind::Rule || rule.alternatives.empty() || review_.root_of(rule.where().file) != root_)
        continue;
      if (is_reserved(rule.name)) refuse_reserved({159}, rule.where(), "rule");
      check_commands(rule, review_.outline.of(rule));
    }
  }

 private:
  using Command = LexerCommand::Kind;

  void refuse_reserved(ErrorNumber number, Location where, std::string_view what) {
    review_.refuse(
        number, where,
        fmt::format("`{}` is a constant of every lexer, so it cannot be a {}", review_.syntax.text_at(where), what),
        "Choose another name.");
  }

  static bool is_written_as_fragment(const Rule& rule) {
    return rule.definitions[0].whole.begin < rule.where().span.begin;
  }

  /// A rule that gives its text to another token gets no number of its own.
  bool has_number(std::string_view name) const {
    const Rule* token = review_.find(name);
    if (declared_.contains(name)) return true;
    if (token == nullptr || token->kind != Rule::Kind::Token || is_written_as_fragment(*token)) return false;
    const FileId file = token->where().file;
    if (review_.root_of(file) != root_) return kind_ == GrammarKind::Lexer && file > root_;
    const RuleOutline& outline = review_.outline.of(*token);
    return !token->alternatives.empty() && (lends_its_literal(*token, outline) ||
                                            std::ranges::none_of(outline.commands, [&](const WrittenCommand& command) {
                                              return review_.text(file, command.name) == "type" ||
                                                     review_.text(file, command.name) == "more";
                                            }));
  }

  void check_mode(FileId file, const ModeStatement& mode) {
    const Location where{file, mode.name};
    const std::string_view name = review_.syntax.text_at(where);
    if (file != root_ && !mode.has_rule) return;
    if (kind_ != GrammarKind::Lexer) {
      review_.refuse({120}, where, "Only a lexer grammar can have modes",
                     "Move the lexer rules to a `lexer grammar`, and name that in a parser grammar's `tokenVocab`.");
    } else if (!mode.has_token && !modes_[name] && (file == root_ || !root_has_mode(name)) && review_.is_whole) {
      review_.refuse({145}, where, fmt::format("The mode `{}` has no token", name),
                     "Give it a rule that is no fragment.");
    } else if (name != "DEFAULT_MODE" && is_reserved(name)) {
      refuse_reserved({173}, where, "mode");
    } else if (has_number(name)) {
      review_.refuse({170}, where, fmt::format("`{}` is both a mode and a token", name), "Rename one of them.");
    }
  }

  bool root_has_mode(std::string_view name) const {
    return std::ranges::any_of(review_.outline.files[root_].modes,
                               [&](const ModeStatement& mode) { return review_.text(root_, mode.name) == name; });
  }

  void check_channel(Location where) {
    const std::string_view name = review_.syntax.text_at(where);
    if (kind_ != GrammarKind::Lexer) {
      if (where.span != review_.outline.files[where.file].channels[0]) return;
      review_.refuse({static_cast<uint16_t>(kind_ == GrammarKind::Parser ? 163 : 164)}, where,
                     "Only a lexer grammar can declare channels",
                     "Use `HIDDEN`, or move the lexer rules to a `lexer grammar`.");
    } else if (is_reserved(name)) {
      refuse_reserved({172}, where, "channel of your own");
    } else if (has_number(name)) {
      review_.refuse({161}, where, fmt::format("`{}` is both a channel and a token", name), "Rename one of them.");
    } else if (modes_.contains(name)) {
      review_.refuse({162}, where, fmt::format("`{}` is both a channel and a mode", name), "Rename one of them.");
    }
  }

  void check_commands(const Rule& rule, const RuleOutline& outline) {
    const FileId file = rule.where().file;
    if (rule.kind == Rule::Kind::Fragment) warn_of_fragment(rule, outline);
    if (outline.commands.empty()) return;
    if (rule.alternatives.size() > 1) refuse_placement(rule, outline);
    std::vector<std::pair<Command, const WrittenCommand*>> earlier;
    for (const WrittenCommand& command : outline.commands) {
      const std::string_view name = review_.text(file, command.name);
      const Command kind = lexer_command_named(name).value_or(Command::Skip);
      const std::string_view proper = name_of(kind);
      // ANTLR finds the code for a command by its name with a capital.
      if (name.substr(1) != proper.substr(1)) {
        review_.refuse({149}, {file, command.name}, fmt::format("There is no lexer command `{}`", name))
            .fixes.push_back({fmt::format("Write `{}`", proper), {{{file, command.name}, std::string(proper)}}});
      }
      if (name == proper && takes_argument(kind)) check_argument(kind, {file, command.argument});
      if (rule.alternatives.size() > 1 || kind >= Command::PushMode) continue;
      const auto overruled = std::ranges::find_if(earlier, [&](const auto& one) { return overrules(kind, one.first); });
      if (overruled != earlier.end()) {
        review_.warn_of_no_effect(
            {file, overruled->second->whole},
            fmt::format("`{}` has no effect, because `{}` follows it.", review_.text(file, overruled->second->whole),
                        review_.text(file, command.whole)));
        earlier.erase(overruled);
      }
      earlier.emplace_back(kind, &command);
    }
  }

  /// `skip`, `more` and `type` each decide what becomes of the text, and the last one does.
  static bool overrules(Command later, Command earlier) {
    const auto decides = [](Command kind) {
      return kind == Command::Skip || kind == Command::More || kind == Command::SetType;
    };
    return later == earlier || (decides(later) && decides(earlier)) ||
           (later == Command::Skip && earlier == Command::Hide);
  }

  void warn_of_fragment(const Rule& rule, const RuleOutline& outline) {
    const FileId file = rule.where().file;
    const std::string_view text = review_.syntax.files[file]->text();
    const auto action =
        std::ranges::find_if(outline.inner_code, [&](Span code) { return text.substr(code.end, 1) != "?"; });
    if (outline.commands.empty() && action == outline.inner_code.end()) return;
    const Span first = outline.commands.empty() ? *action : outline.commands[0].whole;
    review_.warn_of_no_effect(
        {file, first},
        fmt::format("This {} never runs, because `{}` is a fragment. Move it to the token that uses `{}`.",
                    outline.commands.empty() ? "action" : "command", rule.name, rule.name));
  }

  void refuse_placement(const Rule& rule, const RuleOutline& outline) {
    const FileId file = rule.where().file;
    const Span first = outline.commands[0].whole;
    const Alternative& last = rule.alternatives.back();
    const bool is_for_all = last.where.span.contains(first) && !last.items.empty();
    Diagnostic& error = review_.refuse({133}, {file, first}, "A rule with commands can have only one alternative",
                                       is_for_all ? "Put brackets round the alternatives."
                                                  : "Make a rule of each, and give them one type with `type(…)`.");
    if (!is_for_all) return;
    const std::string_view text = review_.syntax.files[file]->text();
    auto end = static_cast<uint32_t>(text.rfind("->", first.begin));
    while (is_space(text[end - 1])) --end;
    const uint32_t begin = rule.alternatives[0].where.span.begin;
    error.fixes.push_back(
        {"Put brackets round the alternatives", {{{file, {begin, begin}}, "("}, {{file, {end, end}}, ")"}}});
  }

  void check_argument(Command kind, Location where) {
    const std::string_view name = review_.syntax.text_at(where);
    if (std::ranges::all_of(name, is_digit)) return;
    if (kind == Command::SetType) {
      if (name == "EOF") return;
      if (is_reserved(name)) return refuse_reserved({171}, where, "token");
      if (has_number(name) || !review_.is_whole) return;
      const Rule* token = review_.find(name);
      review_.refuse({175}, where, fmt::format("The lexer has no token `{}`", name),
                     token == nullptr ? ""
                     : token->alternatives.empty()
                         ? "The lexer of a combined grammar does not see `tokens { }`."
                         : "A fragment, or a rule with `type` or `more`, is no token of its own.");
    } else if (kind == Command::Hide) {
      if (name == "HIDDEN" || name == "DEFAULT_TOKEN_CHANNEL") return;
      if (is_reserved(name)) return refuse_reserved({172}, where, "channel");
      if (channels_.contains(name) || !review_.is_whole) return;
      review_.refuse({177}, where, fmt::format("There is no channel `{}`", name),
                     "Use `HIDDEN` or a number, or declare it in a lexer grammar's `channels { }`.");
    } else if (name != "DEFAULT_MODE") {
      if (is_reserved(name)) return refuse_reserved({173}, where, "mode");
      if (!modes_.contains(name) && review_.is_whole)
        review_.refuse({176}, where, fmt::format("There is no mode `{}`", name));
    }
  }

  Review& review_;
  FileId root_;
  GrammarKind kind_;
  std::vector<FileId> files_;
  std::set<std::string_view> channels_;
  std::set<std::string_view> declared_;
  /// Whether an imported grammar gives the mode a token.
  std::map<std::string_view, bool> modes_;
};

}  // namespace

void check_modes(Review& review) {
  for (const FileId file : review.files()) {
    if (review.is_four && review.root_of(file) == file) ModeChecker(review, file).check();
  }
}

}  // namespace earley::antlr
