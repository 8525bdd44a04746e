#include "engine/notations/nearley/terminals.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/frontend/refusals.h"
#include "engine/lexer/character_atoms.h"
#include "engine/lexer/character_lexer.h"
#include "engine/lexer/javascript_pattern.h"
#include "engine/notations/nearley/moo/atoms.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::nearley {

namespace {

using Doubt = Refinement::Doubt;

bool is_named_token(const Expression& item) {
  return item.kind == Expression::Kind::Name && item.text.starts_with('%');
}

/// The terminals as they are written, each at its first place.
std::vector<const Expression*> written_terminals(const Syntax& syntax) {
  std::vector<const Expression*> terminals;
  std::set<std::tuple<Expression::Kind, std::string_view, std::string_view>> seen;
  for (const Rule& rule : syntax.rules) {
    walk_rule(rule, [&](const Expression& item) {
      const bool is_terminal =
          item.kind == Expression::Kind::Name ? is_named_token(item) || item.flags == kUnbound : !item.text.empty();
      if (is_terminal && seen.emplace(item.kind, item.text, item.flags).second) terminals.push_back(&item);
    });
  }
  return terminals;
}

CharacterRanges in_either_case(char32_t unit) {
  if (unit >= 0x80)
    return is_scalar_value(unit) ? ranges_matched_by("(?i)" + to_utf8(unit)) : CharacterRanges{{unit, unit}};
  const auto lower = static_cast<char32_t>(to_lower(static_cast<char>(unit)));
  const char32_t upper = is_lower(static_cast<char>(lower)) ? lower - ('a' - 'A') : lower;
  return merged({{upper, upper}, {lower, lower}});
}

/// What each UTF-16 unit of a literal's or a class's text can be.
std::vector<CharacterRanges> units_of(const Expression& written) {
  if (written.kind == Expression::Kind::CharacterSet)
    return {units_matched_by(written.text).value_or(CharacterRanges())};
  std::vector<CharacterRanges> sets;
  for (const char32_t unit : code_units_of(written.text, CodeUnit::Utf16))
    sets.push_back(written.flags == kAnyCase ? in_either_case(unit) : CharacterRanges{{unit, unit}});
  return sets;
}

/// Where nearley has no lexer in view, `%name` is a variable that holds a matcher.
void check_variable(const Expression& token, const Constants& constants, std::string_view advice, Details& details) {
  if (constants.program().mentions(std::string_view(token.text).substr(1))) return;
  details.objections.push_back(
      refusal(token.where, fmt::format("The compiled grammar fails when it is loaded, since {} is no variable. {}",
                                       quoted_excerpt(token.text.substr(1)), advice)));
}

/// nearley writes each `%name` into the compiled grammar as a variable, even where a lexer has that type.
void check_token_name(const Expression& token, Details& details) {
  static const Regex refused(
      "%(?:.*[?+].*|\\d+[^\\d].*|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|"
      "extends|"
      "finally|for|function|if|import|in|instanceof|new|return|super|switch|throw|try|typeof|var|void|while|with)$");
  if (RegexMatcher().match(refused, token.text) == kNone) return;
  const bool has_operator = token.text.ends_with('?') || token.text.ends_with('+');
  details.objections.push_back(refusal(
      token.where, fmt::format("The compiled grammar is not valid JavaScript, since {} cannot name a variable. {}",
                               quoted_excerpt(token.text.substr(1)),
                               has_operator ? fmt::format("For the operator, write `:{}`.", token.text.back())
                                            : "Give the token another name, or match it by its text.")));
}

/// Of `/[a-z]/` or `{literal: "a"}`. Nothing for any other matcher.
std::optional<CharacterRanges> units_of_matcher(const Value& matcher) {
  if (matcher.kind == Value::Kind::Regex && matcher.flags.empty()) return units_matched_by(matcher.text);
  const Value* const literal = matcher.items().size() == 1 ? matcher.find("literal") : nullptr;
  if (literal == nullptr || literal->kind != Value::Kind::Text) return std::nullopt;
  const std::u32string units = code_units_of(literal->text, CodeUnit::Utf16);
  return units.size() == 1 ? std::optional(CharacterRanges{{units[0], units[0]}}) : std::nullopt;
}

class TokenRefiner {
 public:
  TokenRefiner(Syntax& syntax, const Constants& constants, Details& details)
      : syntax_(syntax), constants_(constants), details_(details), terminals_(written_terminals(syntax)) {}

  void refine() && {
    const bool has_named_tokens =
        std::ranges::any_of(terminals_, [](const Expression* each) { return each->kind != Expression::Kind::Literal; });
    std::vector<Expression> texts;
    for (const Expression* written : terminals_) {
      if (written->kind != Expression::Kind::Literal || written->flags == kAnyCase) continue;
      for (const std::string& text : texts_of(*written))
        texts.push_back({.kind = written->kind, .where = written->where, .text = text});
    }
    std::set<std::string_view> used_types;
    for (const Expression* written : terminals_) {
      if (is_named_token(*written)) used_types.insert(std::string_view(written->text).substr(1));
    }
    if (details_.table) sets_ = add_moo_atoms(syntax_, texts, used_types, refinement_, tokens_, details_);
    for (const Expression& text : texts) {
      if (sets_.of_text.contains(text.text)) continue;
      sets_.of_text[text.text] = {add_atom({name_of_text(text.text), text})};
    }
    text_doubt_ = !details_.table && has_named_tokens ? Doubt::Overlap : Doubt::None;
    for (const Expression* written : terminals_) add_meaning(*written);
    std::ranges::move(tokens_, std::back_inserter(syntax_.rules));
    syntax_.refinement = std::make_shared<const Refinement>(std::move(refinement_));
  }

 private:
  static std::vector<std::string> texts_of(const Expression& literal) {
    if (literal.flags != kBeforeLexer) return {literal.text};
    std::vector<std::string> characters;
    for (std::string_view rest = literal.text; !rest.empty();) characters.push_back(to_utf8(take_character(rest)));
    return characters;
  }

  uint32_t add_atom(Refinement::Atom atom) {
    refinement_.atoms.push_back(std::move(atom));
    return static_cast<uint32_t>(refinement_.atoms.size() - 1);
  }

  /// For what no token is known to be.
  uint32_t add_unknown(const Expression& written) {
    return add_atom(
        {std::string(syntax_.text_at(written.where)), {.kind = Expression::Kind::Predicate, .where = written.where}});
  }

  void add_meaning(const Expression& written) {
    std::vector<uint32_t> steps;
    const auto add_step = [&](std::vector<uint32_t> atoms, Doubt doubt) {
      if (atoms.empty()) atoms.push_back(add_unknown(written));
      const auto [choice, is_new] = choices_.try_emplace({atoms, doubt}, refinement_.choices.size());
      if (is_new) refinement_.choices.push_back({std::move(atoms), doubt});
      steps.push_back(choice->second);
    };
    if (written.flags == kUnbound) {
      add_step({}, Doubt::Prose);
    } else if (is_named_token(written) && written.flags == kBeforeLexer) {
      check_variable(written, constants_, "For a type of token, move `@lexer` above this rule, in this file.",
                     details_);
      add_step(tested_by(std::nullopt), test_doubt());
    } else if (is_named_token(written)) {
      check_token_name(written, details_);
      const auto known = sets_.of_type.find(written.text.substr(1));
      const bool is_misspelled = details_.table && !details_.table->takes_longest;
      if (known == sets_.of_type.end() && is_misspelled) return;
      add_step(known != sets_.of_type.end() ? known->second : std::vector{declare(written)},
               known == sets_.of_type.end() && details_.table ? Doubt::Prose : Doubt::None);
    } else if (written.kind == Expression::Kind::CharacterSet || written.flags == kAnyCase) {
      for (const CharacterRanges& units : units_of(written)) add_step(tested_by(units), test_doubt());
    } else {
      for (const std::string& text : texts_of(written)) add_step(sets_.of_text.at(text), text_doubt_);
    }
    if (steps.size() > 1) warn_of_pieces(written, steps.size());
    refinement_.meanings[Refinement::key_of(written)] = std::move(steps);
  }

  /// A type that only code gives is defined where it is first used.
  uint32_t declare(const Expression& token) {
    const Span span = token.where.span;
    tokens_.push_back(
        {.name = token.text, .kind = Rule::Kind::Token, .definitions = {{token.where, span, {span.end, span.end}}}});
    return add_atom({.token = static_cast<uint32_t>(syntax_.rules.size() + tokens_.size() - 1)});
  }

  /// nearley tries a class on the whole value of a token, so that any token with such a character may pass.
  std::vector<uint32_t> tested_by(const std::optional<CharacterRanges>& units) const {
    if (!details_.table) return {};
    std::set<uint32_t> atoms(sets_.with_other_texts.begin(), sets_.with_other_texts.end());
    for (const auto& [text, of_text] : sets_.of_text) {
      const auto passes = [&](char32_t unit) { return !units || contains(*units, unit); };
      if (std::ranges::any_of(code_units_of(text, CodeUnit::Utf16), passes))
        atoms.insert(of_text.begin(), of_text.end());
    }
    return {atoms.begin(), atoms.end()};
  }

  Doubt test_doubt() const { return details_.table ? Doubt::Rejecting : Doubt::Overlap; }

  void warn_of_pieces(const Expression& literal, size_t count) {
    const std::string_view advice =
        literal.flags == kAnyCase ? "Under a lexer, `i` does not work on a word. Give the word a type in the lexer."
                                  : "Move `@lexer` above this rule, in this file.";
    details_.objections.push_back(
        {literal.where, Severity::Warning, "dead-token",
         fmt::format("nearley takes this for {} tokens, one for each character. {}", count, advice)});
  }

  Syntax& syntax_;
  const Constants& constants_;
  Details& details_;
  std::vector<const Expression*> terminals_;
  Refinement refinement_;
  /// They join the rules last, since `terminals_` points into those.
  std::vector<Rule> tokens_;
  AtomSets sets_;
  Doubt text_doubt_ = Doubt::None;
  std::map<std::pair<std::vector<uint32_t>, Doubt>, uint32_t> choices_;
};

}  // namespace

std::vector<const Expression*> literals_of(const Syntax& syntax) {
  std::vector<const Expression*> literals = written_terminals(syntax);
  std::erase_if(literals,
                [](const Expression* each) { return each->kind != Expression::Kind::Literal || !each->flags.empty(); });
  return literals;
}

void refine_characters(Syntax& syntax, Constants& constants, Details& details) {
  CharacterRefiner characters;
  for (const Expression* written : written_terminals(syntax)) {
    if (written->kind != Expression::Kind::Name) {
      characters.add(*written, units_of(*written));
    } else if (written->flags == kUnbound) {
      characters.add(*written, {{}}, Doubt::Prose);
    } else {
      check_variable(*written, constants, "For a type of token, name the lexer with `@lexer`.", details);
      const std::optional<CharacterRanges> units =
          units_of_matcher(constants.of_name(std::string_view(written->text).substr(1)));
      characters.add(*written, {units.value_or(complement_of({}))}, units ? Doubt::None : Doubt::Rejecting);
    }
  }
  std::move(characters).finish(syntax);
}

void refine_tokens(Syntax& syntax, const Constants& constants, Details& details) {
  TokenRefiner(syntax, constants, details).refine();
}

}  // namespace earley::nearley
