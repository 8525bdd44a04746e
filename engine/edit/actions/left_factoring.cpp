// Writes once what several alternatives start with: `a b | a b c | d` becomes `a b c? | d`. Where the notation has no
// groups, the rests get a rule of their own.
#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/actions/phrases.h"
#include "engine/text/display.h"

namespace earley::editing {

namespace {

/// The search for alternatives that start alike takes the square of their number.
constexpr size_t kMostFactoredAlternatives = 1'000;

class LeftFactoring {
 public:
  LeftFactoring(const EditContext& context, RuleId rule) : context_(context), rule_(rule) {}

  /// Each group of alternatives becomes one, in the place of its first.
  Phrases factor(Phrases phrases) {
    Phrases result;
    while (!phrases.empty()) {
      const Phrase first = phrases.front();
      const auto is_like = [&](const Phrase& one) {
        return can_share(one) && can_share(first) && one.parts[0] == first.parts[0];
      };
      const auto others = std::stable_partition(phrases.begin() + 1, phrases.end(), is_like);
      const Phrases group(phrases.begin(), others);
      phrases.erase(phrases.begin(), others);
      result.push_back(group.size() == 1 ? first : merge(group));
    }
    return result;
  }

  /// The rests, where the notation has no groups.
  std::vector<NewRule> new_rules;

 private:
  /// An operator keeps its precedence only as an alternative of its own.
  bool can_share(const Phrase& phrase) const {
    if (phrase.parts.empty() || !phrase.tail.empty()) return false;
    return !context_.syntax.conventions.order_is_precedence ||
           !is_name(*phrase.parts[0].item, context_.syntax.rules[rule_].name);
  }

  Phrase merge(const Phrases& group) {
    Phrase merged{group.front().parts};
    for (const Phrase& phrase : group) {
      merged.parts.erase(std::ranges::mismatch(merged.parts, phrase.parts).in1, merged.parts.end());
      take_comments(merged, phrase);
    }
    Phrases rests;
    for (const Phrase& phrase : group) rests.push_back(rest_of(phrase, merged.parts.size()));
    if (context_.style.has_groups()) {
      for (Part& part : one_of(context_, factor(std::move(rests)))) merged.parts.push_back(std::move(part));
      return merged;
    }
    const size_t place = new_rules.size();
    new_rules.push_back({fresh_name(context_, rule_, "rest", new_rules)});
    Branches branches = branches_of(context_, factor(std::move(rests)));
    new_rules[place].branches = std::move(branches);
    merged.parts.push_back({context_.style.reference(new_rules[place].name)});
    return merged;
  }

  const EditContext& context_;
  RuleId rule_;
};

}  // namespace

void offer_left_factoring(const EditContext& context, Span selection, Offers& offers) {
  const Occurrence* at = context.index.at(selection.begin);
  if (at == nullptr || at->role != Occurrence::Role::Definition || at->name != at->owner ||
      !can_take_apart(context, at->owner))
    return;
  const Rule& rule = context.syntax.rules[at->owner];
  if (rule.alternatives.size() > kMostFactoredAlternatives) return;
  LeftFactoring factoring(context, at->owner);
  const Phrases factored = factoring.factor(phrases_of(context, at->owner));
  if (factored.size() == rule.alternatives.size()) return;
  Promise promise{Promise::Level::KeepsTrees, at->owner};
  for (const NewRule& added : factoring.new_rules) promise.reshapes.push_back(added.name);
  offers.push_back({fmt::format("Factor {} on the left", quoted_excerpt(rule.name)), Offer::Kind::Rewrite,
                    at->where.span, "",
                    ready(rewrite_rule(context, at->owner, branches_of(context, factored), factoring.new_rules)),
                    std::move(promise)});
}

}  // namespace earley::editing
