#include "engine/edit/actions/operators.h"

#include <algorithm>
#include <array>

#include "engine/edit/actions/rule_writer.h"

namespace earley::editing {
namespace {

struct UsualLevel {
  std::string_view word;
  /// Between blanks: signs, and in small letters the names that their tokens often have.
  std::string_view signs;
};

constexpr std::array<UsualLevel, 14> kUsualLevels{{
    {"list", " , ; comma "},
    {"assignment", " := <- += -= *= /= assign "},
    {"condition", " ? -> => implies "},
    {"or", " || or ∨ "},
    {"and", " && and ∧ "},
    {"equality", " == != = <> ≠ eq ne neq "},
    {"comparison", " < > <= >= ≤ ≥ lt gt le ge "},
    {"bitor", " | pipe "},
    {"xor", " xor "},
    {"bitand", " & "},
    {"shift", " << >> >>> shl shr "},
    {"sum", " + - − plus minus add sub "},
    {"product", " * / % // × ÷ · times star mul mult div divide slash mod "},
    {"power", " ^ ** pow power "},
}};

uint32_t rank_of_text(std::string text) {
  for (char& byte : text) byte = to_lower(byte);
  const auto found = std::ranges::find_if(kUsualLevels, [&](const UsualLevel& level) {
    return level.signs.find(" " + text + " ") != std::string_view::npos;
  });
  return found == kUsualLevels.end() ? kNone : static_cast<uint32_t>(found - kUsualLevels.begin());
}

/// Beside `&`, a `^` is exclusive or and not a power, and beside `==`, a `=` assigns.
uint32_t rank_among(const EditContext& context, const Expression& sign, std::span<const Operator> all) {
  const auto has_sign = [&](std::string_view text) {
    return std::ranges::any_of(
        all, [&](const Operator& other) { return other.form->items.size() == 3 && other.form->items[1].text == text; });
  };
  if (sign.text == "^" && has_sign("&")) return rank_of_text("xor");
  if (sign.text == "=" && has_sign("==")) return rank_of_text("assign");
  return usual_rank(context, sign);
}

std::optional<Fixity> fixity_of(const Alternative& alternative, const std::string& rule) {
  if (alternative.items.size() < 2) return std::nullopt;
  const bool has_left = is_name(alternative.items.front(), rule);
  if (is_name(alternative.items.back(), rule)) return has_left ? Fixity::Infix : Fixity::Prefix;
  return has_left ? std::optional(Fixity::Postfix) : std::nullopt;
}

const Alternative& form_of(const EditContext& context, const Alternative& alternative) {
  const RuleId named = alternative.items.size() == 1 ? rule_named_by(context, alternative.items.front()) : kNone;
  if (named == kNone || context.file.definitions_of(named).empty()) return alternative;
  const std::vector<Alternative>& forms = context.syntax.rules[named].alternatives;
  const auto uses =
      std::ranges::count(context.index.names()[named].occurrences, Occurrence::Role::Use, &Occurrence::role);
  return forms.size() == 1 && uses == 1 ? forms.front() : alternative;
}

/// An operator that we don't know gives its level its own word, or else a number.
std::string word_for(std::span<const Expression> signs, size_t number) {
  std::string word = signs.empty() ? "" : signs.front().text;
  for (char& byte : word) byte = to_lower(byte);
  return !word.empty() && std::ranges::all_of(word, is_lower) ? word : "level" + std::to_string(number);
}

}  // namespace

uint32_t usual_rank(const EditContext& context, const Expression& sign) {
  if (!sign.children.empty()) return usual_rank(context, sign.children.front());
  const Name* name = sign.kind == Expression::Kind::Name ? context.index.find(sign.text) : nullptr;
  if (name != nullptr && name->rule != kNone) {
    const std::vector<Alternative>& forms = context.syntax.rules[name->rule].alternatives;
    const bool has_literal =
        !forms.empty() && forms[0].items.size() == 1 && forms[0].items[0].kind == Expression::Kind::Literal;
    if (has_literal) return rank_of_text(forms[0].items[0].text);
  }
  return rank_of_text(sign.text);
}

std::span<const Expression> signs_of(const Alternative& alternative, Fixity fixity) {
  const std::span<const Expression> items = alternative.items;
  return items.subspan(fixity == Fixity::Prefix ? 0 : 1, items.size() - (fixity == Fixity::Infix ? 2 : 1));
}

std::vector<OperatorLevel> operator_levels(const EditContext& context, RuleId id) {
  const Rule& rule = context.syntax.rules[id];
  std::vector<Operator> all;
  for (uint32_t index = 0; index < rule.alternatives.size(); ++index) {
    const Alternative& form = form_of(context, rule.alternatives[index]);
    if (fixity_of(form, rule.name)) all.push_back({index, &form});
  }
  std::vector<OperatorLevel> levels;
  for (const Operator& one : all) {
    const Fixity fixity = fixity_of(*one.form, rule.name).value_or(Fixity::Infix);
    OperatorLevel level{fixity, fixity == Fixity::Prefix ? "unary" : "postfix"};
    if (fixity == Fixity::Infix) {
      const std::span<const Expression> signs = signs_of(*one.form, fixity);
      if (!signs.empty()) level.rank = rank_among(context, signs.front(), all);
      level.word =
          level.rank == kNone ? word_for(signs, levels.size() + 1) : std::string(kUsualLevels[level.rank].word);
    }
    auto same = std::ranges::find(levels, level.word, &OperatorLevel::word);
    if (same == levels.end()) same = levels.insert(same, std::move(level));
    same->operators.push_back(one);
  }
  std::ranges::stable_sort(levels, {}, [](const OperatorLevel& level) { return std::pair(level.fixity, level.rank); });
  return levels;
}

}  // namespace earley::editing
