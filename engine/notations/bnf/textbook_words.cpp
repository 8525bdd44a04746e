#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "engine/notations/bnf/symbols.h"

namespace earley::bnf {
namespace {

/// Past this a word is no run of one-letter symbols that somebody typed.
constexpr size_t kLongestGluedWord = 64;

bool stands_alone(char c) { return std::string_view("()[]{},;").find(c) != std::string_view::npos; }

/// A capital with its digits and primes: `S`, `A1`, `S₀`, `E'`.
size_t letter_name_length(std::string_view text) {
  if (text.empty() || !is_upper(text[0])) return 0;
  constexpr std::string_view kSuffixes = "0123456789'’′″₀₁₂₃₄₅₆₇₈₉";
  size_t end = 1;
  while (end < text.size()) {
    const std::string_view character = text.substr(end, character_end(text, end) - end);
    if (kSuffixes.find(character) == std::string_view::npos) break;
    end += character.size();
  }
  return end;
}

class WordCutter {
 public:
  WordCutter(Syntax& syntax, const RuleIndex& rules)
      : syntax_(syntax), rules_(rules), has_letter_names_(std::ranges::all_of(syntax.rules, [](const Rule& rule) {
          return letter_name_length(rule.name) == rule.name.size();
        })) {
    is_compact_ = has_letter_names_ && is_written_without_blanks();
  }

  void cut(Alternative& alternative) {
    std::vector<Expression> symbols;
    for (Expression& word : alternative.items) {
      if (word.text.empty()) continue;
      const std::vector<std::string_view> parts = parts_of(word.text);
      explain(word, parts);
      uint32_t begin = word.where.span.begin;
      for (const std::string_view part : parts) {
        const Span span{begin, static_cast<uint32_t>(begin + part.size())};
        symbols.push_back({.kind = Expression::Kind::Name, .where = {kMainFile, span}, .text = std::string(part)});
        begin = span.end;
      }
    }
    alternative.items = std::move(symbols);
  }

 private:
  /// The rule that a glued word starts with: `A1` if there is one, else `A`.
  size_t glued_rule_length(std::string_view text) const {
    size_t length = letter_name_length(text.substr(0, kLongestGluedWord));
    while (length > 0 && !rules_.contains(text.substr(0, length))) --length;
    return length;
  }

  /// As in `aSb`: it has capitals, all of them rules, and it is no rule itself.
  bool is_glued(std::string_view word) const {
    if (word.size() > kLongestGluedWord || rules_.contains(word) || std::ranges::none_of(word, is_upper)) return false;
    for (size_t index = 0; index < word.size(); ++index) {
      if (is_upper(word[index]) && glued_rule_length(word.substr(index)) == 0) return false;
    }
    return true;
  }

  bool is_written_without_blanks() const {
    bool has_glued_letters = false;
    for (const Rule& rule : syntax_.rules) {
      for (const Alternative& alternative : rule.alternatives) {
        if (alternative.items.size() > 1) return false;
        if (alternative.items.empty()) continue;
        const auto parts = parts_of(alternative.items[0].text);
        has_glued_letters |= std::ranges::any_of(parts, [&](std::string_view part) { return is_glued(part); });
      }
    }
    return has_glued_letters;
  }

  std::vector<std::string_view> parts_of(std::string_view word) const {
    if (rules_.contains(word) || is_word_for_empty(word) || is_lone_word_for_empty(word) || is_ellipsis(word))
      return {word};
    std::vector<std::string_view> parts;
    while (!word.empty()) {
      const size_t length =
          is_compact_ ? std::max(glued_rule_length(word), character_end(word, 0)) : symbol_length(word);
      parts.push_back(word.substr(0, length));
      word.remove_prefix(length);
    }
    return parts;
  }

  size_t symbol_length(std::string_view text) const {
    if (stands_alone(text[0])) return 1;
    // A word of many parts must not be read to its end for each of them.
    const std::string_view near = text.substr(0, 2 * kLongestGluedWord);
    const size_t name = bare_name_length(near);
    if (name == 0) {
      size_t end = character_end(text, 0);
      while (end < text.size() && !stands_alone(text[end]) && !is_name_part(text[end])) ++end;
      return end;
    }
    if (rules_.contains(text.substr(0, name))) return name;
    const auto first_part = length_to_inner_rule(near.substr(0, dotted_name_length(near)));
    return first_part ? *first_part : dotted_name_length(text);
  }

  /// `Mr.`, `3.14` and `well-known` are one terminal.
  static size_t dotted_name_length(std::string_view text) {
    size_t end = bare_name_length(text);
    while (end < text.size() && text[end] == '.') end += 1 + bare_name_length(text.substr(end + 1));
    return end;
  }

  /// But `T-n` and `n-T` have the rule `T` in them, and their first symbol ends after or before it.
  std::optional<size_t> length_to_inner_rule(std::string_view word) const {
    for (size_t begin = 0; begin < std::min(word.size(), kLongestGluedWord);) {
      const size_t end = std::min(word.find_first_of("-/^.$", begin), word.size());
      if (rules_.contains(word.substr(begin, end - begin))) return begin == 0 ? end : begin - 1;
      begin = end + 1;
    }
    return std::nullopt;
  }

  void explain(const Expression& word, const std::vector<std::string_view>& parts) {
    const std::string_view text = word.text;
    if (is_compact_) {
      if (parts.size() > 1) {
        note("compact", word, fmt::format("`{}` is read as `{}`: one symbol a letter.", text, fmt::join(parts, " ")));
      }
    } else if (parts.size() == 1) {
      if (has_letter_names_ && is_glued(text)) {
        note(text, word,
             fmt::format("`{}` is read as one terminal. Put blanks between its symbols to use rules.", text));
      }
    } else if (looks_like_ebnf(text)) {
      note(text, word,
           fmt::format("`{}` is read as the {} symbols `{}`: in a file with no quoted terminal, only `|` is an "
                       "operator. Quote the terminals to use EBNF.",
                       text, parts.size(), fmt::join(parts, " ")));
    }
  }

  static bool looks_like_ebnf(std::string_view word) {
    const char before_last = word[word.size() - 2];
    const bool has_postfix = std::string_view("?*+").find(word.back()) != std::string_view::npos &&
                             (is_name_part(before_last) || stands_alone(before_last));
    return has_postfix || (word.starts_with('[') && word.ends_with(']')) ||
           (word.starts_with('{') && word.ends_with('}'));
  }

  void note(std::string_view kind, const Expression& word, std::string message) {
    if (noted_.size() >= kMaxSyntaxErrors || !noted_.emplace(kind).second) return;
    syntax_.diagnostics.push_back({word.where, Severity::Information, "unclear-notation", std::move(message)});
  }

  Syntax& syntax_;
  const RuleIndex& rules_;
  bool has_letter_names_;
  /// The whole file is written as `S -> aSb | SS`.
  bool is_compact_ = false;
  std::set<std::string> noted_;
};

}  // namespace

void cut_textbook_words(Syntax& syntax, const RuleIndex& rules) {
  WordCutter cutter(syntax, rules);
  for (Rule& rule : syntax.rules) {
    for (Alternative& alternative : rule.alternatives) cutter.cut(alternative);
  }
}

}  // namespace earley::bnf
