#include "engine/ambiguity/flaws/fingerprints.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace earley::inline ambiguity {

namespace {

constexpr uint64_t kFnvOffset = 0xCBF29CE484222325;
constexpr uint64_t kFnvPrime = 0x100000001B3;
constexpr uint64_t kShownHashMask = (uint64_t{1} << 48) - 1;

uint64_t hash_of_expression(const Expression& expression) {
  uint64_t hash = stable_hash({static_cast<uint64_t>(expression.kind), expression.least, expression.most,
                               uint64_t{expression.lazy}, stable_hash(expression.flags)});
  if (expression.kind != Expression::Kind::Predicate) hash = stable_hash({hash, stable_hash(expression.text)});
  for (const Expression& child : expression.children) hash = stable_hash({hash, hash_of_expression(child)});
  return hash;
}

}  // namespace

uint64_t stable_hash(std::string_view text) {
  uint64_t hash = kFnvOffset;
  for (const unsigned char byte : text) hash = (hash ^ byte) * kFnvPrime;
  return stable_hash({hash});
}

uint64_t stable_hash(std::initializer_list<uint64_t> values) {
  uint64_t hash = kFnvOffset;
  for (const uint64_t value : values) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash & kShownHashMask;
}

std::string shown_hash(uint64_t hash) { return fmt::format("{:012x}", hash); }

Fingerprints::Fingerprints(const Language& language)
    : syntax_(language.syntax()),
      grammar_(language.grammar()),
      rules_(syntax_.rules.size()),
      productions_(grammar_.production_count()) {}

const std::vector<uint64_t>& Fingerprints::of_rule(RuleId rule) {
  std::vector<uint64_t>& hashes = rules_[rule];
  if (!hashes.empty()) return hashes;
  // yacc's mid-rule actions are rules, which are numbered through the file.
  const auto is_action = [&](const Expression& item) { return item.text.starts_with("$@"); };
  std::map<uint64_t, uint64_t> copies;
  for (const Alternative& alternative : syntax_.rules[rule].alternatives) {
    uint64_t hash = syntax_.rules[rule].implicit ? 0 : stable_hash(syntax_.rules[rule].name);
    for (const Expression& item : alternative.items)
      hash = stable_hash({hash, is_action(item) ? 0 : hash_of_expression(item)});
    hashes.push_back(stable_hash({hash, copies[hash]++}));
  }
  return hashes;
}

uint64_t Fingerprints::of_alternative(ProductionId production) {
  const Production& own = grammar_.production(production);
  const RuleId rule = grammar_.symbol(grammar_.symbol(own.lhs).owner).rule;
  return rule == kNone || own.alternative == kNone ? 0 : of_rule(rule)[own.alternative];
}

uint64_t Fingerprints::of_production(ProductionId production) {
  if (productions_[production] != 0) return productions_[production];
  const SymbolId lhs = grammar_.production(production).lhs;
  const Symbol& symbol = grammar_.symbol(lhs);
  uint64_t hash = of_alternative(production);
  if (symbol.is_helper() && symbol.expression != nullptr) {
    // A wildcard has a production for each token, so a new token would shift the numbers.
    const auto rhs = grammar_.rhs(production);
    const bool is_wildcard = symbol.expression->kind != Expression::Kind::Choice && rhs.size() == 1;
    hash = stable_hash({hash, hash_of_expression(*symbol.expression),
                        is_wildcard ? 0 : 1 + uint64_t{production - grammar_.productions_of(lhs).first}});
  }
  return productions_[production] = hash;
}

}  // namespace earley::inline ambiguity
