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
    {"union", " | pipe "},
    {"xor", " xor "},
    {"mask", " & "},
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
uint32_t rank_among(const Workpiece& work, const Expression& sign, const Rule& rule) {
  const auto has_sign = [&](std::string_view text) {
    return std::ranges::any_of(rule.alternatives, [&](const Alternative& alternative) {
      return alternative.items.size() == 3 && alternative.items[1].text == text;
    });
  };
  if (sign.text == "^" && has_sign("&")) return rank_of_text("xor");
  if (sign.text == "=" && has_sign("==")) return rank_of_text("assign");
  return usual_rank(work, sign);
}

std::optional<Fixity> fixity_of(const Alternative& alternative, const std::string& rule) {
  if (alternative.items.size() < 2) return std::nullopt;
  const bool has_left = is_name(alternative.items.front(), rule);
  if (is_name(alternative.items.back(), rule)) return has_left ? Fixity::Infix : Fixity::Prefix;
  return has_left ? std::optional(Fixity::Postfix) : std::nullopt;
}

}  // namespace

uint32_t usual_rank(const Workpiece& work, const Expression& sign) {
  if (!sign.children.empty()) return usual_rank(work, sign.children.front());
  const Name* name = sign.kind == Expression::Kind::Name ? work.index.find(sign.text) : nullptr;
  if (name != nullptr && name->rule != kNone) {
    const std::vector<Alternative>& spellings = work.syntax.rules[name->rule].alternatives;
    const bool has_literal =
        !spellings.empty() && spellings[0].items.size() == 1 && spellings[0].items[0].kind == Expression::Kind::Literal;
    if (has_literal) return rank_of_text(spellings[0].items[0].text);
  }
  return rank_of_text(sign.text);
}

std::span<const Expression> signs_of(const Alternative& alternative, Fixity fixity) {
  const std::span<const Expression> items = alternative.items;
  return items.subspan(fixity == Fixity::Prefix ? 0 : 1, items.size() - (fixity == Fixity::Infix ? 2 : 1));
}

std::vector<OperatorLevel> operator_levels(const Workpiece& work, RuleId id) {
  const Rule& rule = work.syntax.rules[id];
  std::vector<OperatorLevel> levels;
  size_t unknown = 0;
  for (uint32_t index = 0; index < rule.alternatives.size(); ++index) {
    const std::optional<Fixity> fixity = fixity_of(rule.alternatives[index], rule.name);
    if (!fixity) continue;
    OperatorLevel level{*fixity, *fixity == Fixity::Prefix ? "unary" : "postfix"};
    if (*fixity == Fixity::Infix) {
      const std::span<const Expression> signs = signs_of(rule.alternatives[index], *fixity);
      if (!signs.empty()) level.rank = rank_among(work, signs.front(), rule);
      level.word =
          level.rank == kNone ? "level" + std::to_string(++unknown) : std::string(kUsualLevels[level.rank].word);
    }
    auto same = std::ranges::find(levels, level.word, &OperatorLevel::word);
    if (same == levels.end()) same = levels.insert(same, std::move(level));
    same->alternatives.push_back(index);
  }
  std::ranges::stable_sort(levels, {}, [](const OperatorLevel& level) { return std::pair(level.fixity, level.rank); });
  return levels;
}

}  // namespace earley::editing
