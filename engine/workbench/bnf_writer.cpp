#include "engine/workbench/bnf_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/frontend/terminals.h"
#include "engine/lexer/token_patterns.h"
#include "engine/notations/registry.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline workbench {
namespace {

/// A longer rule goes on with its name again, which NLTK can read.
constexpr size_t kBnfLineWidth = 100;
constexpr size_t kLongestBnfName = 1'000;
/// The reader takes no longer one.
constexpr size_t kLongestBnfRegex = 3'000;
constexpr int kWeightDigits = 12;

/// Whether a group that opens with `rest`, after its bracket, has the `x` flag.
bool is_verbose_group(std::string_view rest, bool outer) {
  if (!rest.starts_with('?')) return outer;
  const std::string_view flags = rest.substr(1, rest.find_first_not_of("aiLmsux-", 1) - 1);
  const size_t flag = flags.find('x');
  return flag == std::string_view::npos ? outer : flag < flags.find('-');
}

/// Drops the blanks and comments that the `x` flag allows, since a bnf regex has its blanks escaped and is one line.
std::string without_regex_layout(std::string_view pattern) {
  std::string kept;
  std::vector<bool> is_verbose{is_verbose_group(pattern.substr(pattern.starts_with('(') ? 1 : pattern.size()), false) &&
                               pattern.find(')') < pattern.find(':')};
  size_t class_content = std::string_view::npos;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (c == '\\') {
      kept += pattern.substr(at++, 2);
      continue;
    }
    if (class_content != std::string_view::npos) {
      if (c == ']' && at > class_content) class_content = std::string_view::npos;
    } else if (c == '[') {
      class_content = at + (pattern.substr(at + 1).starts_with('^') ? 2 : 1);
    } else if (c == '(') {
      is_verbose.push_back(!pattern.substr(at).starts_with("(?#") &&
                           is_verbose_group(pattern.substr(at + 1), is_verbose.back()));
    } else if (c == ')' && is_verbose.size() > 1) {
      is_verbose.pop_back();
    } else if (is_verbose.back() && (c == '#' || is_space(c))) {
      if (c == '#') at = std::min(pattern.find('\n', at), pattern.size());
      continue;
    }
    kept += c;
  }
  return kept;
}

std::string bnf_regex(std::string_view pattern) {
  std::string written = "/";
  for (size_t index = 0; index < pattern.size(); ++index) {
    const bool is_escape = pattern[index] == '\\' && index + 1 < pattern.size();
    const char c = pattern[is_escape ? ++index : index];
    // A blank next to a slash would make it no regex.
    if (is_ascii(c) && (c <= ' ' || c == '\x7F')) {
      written += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      (written += is_escape || c == '/' ? "\\" : "") += c;
    }
  }
  return written + "/";
}

/// By symbol.
std::vector<std::string> symbol_texts(const Grammar& grammar, std::span<const std::string> terminals) {
  const auto is_name = notation_named("bnf")->style.is_name;
  const auto is_bare = [&](const std::string& name) {
    return is_name(name) && !name.starts_with('<') && !name.starts_with("⟨");
  };
  std::unordered_set<std::string> taken;
  for (const SymbolId id : grammar.nonterminals()) taken.insert(grammar.symbol(id).name);
  std::vector<std::string> texts(terminals.begin(), terminals.end());
  for (const SymbolId id : grammar.nonterminals()) {
    std::string name = excerpt(grammar.symbol(id).name, kLongestBnfName);
    if (!is_bare(name) && !is_name("<" + name + ">")) {
      std::ranges::replace_if(
          name, [](char c) { return c == '<' || c == '>' || c == '"' || c == ' '; }, '_');
    }
    if (name != grammar.symbol(id).name) {
      while (!taken.insert(name).second) name += '_';
    }
    texts.push_back(is_bare(name) ? name : "<" + name + ">");
  }
  return texts;
}

/// With no exponent, which NLTK would not read.
std::string weight_text(double weight) {
  std::string digits =
      fmt::format("{:.{}f}", weight, kWeightDigits - 1 - static_cast<int>(std::floor(std::log10(weight))));
  digits.erase(std::max(digits.find_last_not_of('0'), digits.find('.') + 1) + 1);
  return digits;
}

}  // namespace

std::string bnf_literal(std::string_view text) {
  const char quote = text.find('\'') == std::string_view::npos ? '\'' : '"';
  // NLTK has no escapes, so the 1\/2 of a treebank stays as it is.
  if (unescape(text) == text && printable(text) == text && !text.ends_with('\\') &&
      text.find(quote) == std::string_view::npos) {
    return fmt::format("{0}{1}{0}", quote, text);
  }
  std::string escaped;
  for (const char c : text) {
    if (c == quote || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fmt::format("{0}{1}{0}", quote, printable(escaped));
}

BnfTerminals bnf_terminals(const Language& language) {
  const Grammar& grammar = language.grammar();
  TokenPatterns patterns(language.syntax(), TokenPatterns::Spelling::Short);
  BnfTerminals terminals{{""}, std::vector<bool>(grammar.terminal_count())};
  for (SymbolId id = kEndOfInput + 1; id < grammar.terminal_count(); ++id) {
    const Symbol& symbol = grammar.symbol(id);
    const Rule* const token = symbol.rule == kNone ? nullptr : &language.syntax().rules[symbol.rule];
    const bool ignores_case =
        (token == nullptr ? std::nullopt : token->ignore_case).value_or(language.syntax().conventions.ignore_case);
    std::optional<std::string> text = fixed_text_of(language, id);
    std::optional<std::string> regex;
    if (language.lexer_kind() == kTokenNames) {
      if (token != nullptr || !text) text = symbol.name;
    } else if (!text || ignores_case) {
      const Expression* const pattern = pattern_of(language, id);
      const TokenPattern whole = pattern != nullptr ? patterns.of(*pattern)
                                 : token != nullptr ? patterns.of(*token)
                                                    : TokenPattern{};
      if (whole.is_usable() && !whole.value.empty() && whole.value.size() <= kLongestBnfRegex) regex = whole.as_regex();
      if (regex && ignores_case) regex = "(?i:" + *regex + ")";
    }
    terminals.texts.push_back(regex ? bnf_regex(without_regex_layout(*regex))
                                    : bnf_literal(text.value_or(symbol.name)));
    terminals.is_placeholder[id] = !regex && !text;
  }
  return terminals;
}

std::string write_bnf(const Grammar& grammar, std::span<const std::string> terminals, std::span<const double> weights) {
  const std::vector<std::string> texts = symbol_texts(grammar, terminals);
  std::string text;
  std::string alternative;
  const auto write_rule = [&](SymbolId symbol) {
    size_t line_begin = text.size();
    for (const ProductionId id : grammar.productions_of(symbol)) {
      alternative = grammar.rhs(id).empty() ? " \"\"" : "";
      for (const SymbolId child : grammar.rhs(id)) (alternative += ' ') += texts[child];
      if (!weights.empty()) alternative += " [" + weight_text(weights[id]) + "]";
      const size_t used = text.size() - line_begin;
      if (used > 0 && (!weights.empty() || used + alternative.size() > kBnfLineWidth))
        line_begin = (text += '\n').size();
      if (text.size() == line_begin) {
        (text += texts[symbol]) += " ->";
      } else {
        text += " |";
      }
      text += alternative;
    }
    if (text.size() > line_begin) text += '\n';
  };
  write_rule(grammar.start);
  for (const SymbolId symbol : grammar.nonterminals()) {
    if (symbol != grammar.start) write_rule(symbol);
  }
  return text;
}

std::vector<std::string> induced_terminals(const InducedGrammar& induced) {
  const Grammar& grammar = induced.grammar;
  std::vector<std::string> texts;
  for (const SymbolId id : grammar.terminals()) {
    const bool is_class = id + induced.class_count >= grammar.terminal_count();
    texts.push_back((is_class ? bnf_regex : bnf_literal)(grammar.symbol(id).name));
  }
  return texts;
}

std::string write_induced(const InducedGrammar& induced) {
  std::string tags;
  for (const std::string& tag : induced.tags) tags += "# " + tag + '\n';
  return tags + write_bnf(induced.grammar, induced_terminals(induced), induced.weights);
}

}  // namespace earley::inline workbench
