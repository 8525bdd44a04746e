// A right-recursive rule, L → step L | end, is any number of steps and then an end. That can be said without the
// recursion, and with left recursion where the end is empty, or is what each step begins with.
#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// Items, as they are written.
using Words = std::vector<std::string>;

struct RightRecursion {
  std::vector<Words> steps;
  std::vector<Words> ends;
  bool end_is_first = false;
};

Words words_of(const EditContext& context, std::span<const Expression> items) {
  Words words;
  for (const Expression& item : items) words.push_back(context.file.text_of(item.where.span));
  return words;
}

Words concatenated(Words first, std::span<const std::string> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::optional<RightRecursion> right_recursion_of(const EditContext& context, const Rule& rule) {
  RightRecursion found;
  for (const Alternative& alternative : rule.alternatives) {
    const std::span<const Expression> items = alternative.items;
    if (!has_only_items(context, alternative) || (!items.empty() && is_name(items.front(), rule.name)))
      return std::nullopt;
    const std::span<const Expression> optional = items.empty() ? items : optional_items(items.back());
    if (!optional.empty() && is_name(optional.back(), rule.name)) {
      found.ends.push_back(words_of(context, items.first(items.size() - 1)));
      found.steps.push_back(concatenated(found.ends.back(), words_of(context, optional.first(optional.size() - 1))));
    } else if (!items.empty() && is_name(items.back(), rule.name)) {
      found.steps.push_back(words_of(context, items.first(items.size() - 1)));
    } else {
      found.ends.push_back(words_of(context, items));
      found.end_is_first |= found.steps.empty();
    }
  }
  if (found.steps.empty() || found.ends.empty() || std::ranges::any_of(found.steps, &Words::empty)) return std::nullopt;
  return found;
}

/// The steps that follow the end, if it can come first: (e g)* e is e (g e)*.
std::optional<std::vector<Words>> steps_after_end(const RightRecursion& recursion) {
  if (std::ranges::is_permutation(recursion.steps, recursion.ends)) return recursion.steps;
  if (recursion.ends.size() != 1) return std::nullopt;
  const Words& end = recursion.ends.front();
  std::vector<Words> steps;
  for (const Words& step : recursion.steps) {
    if (step.size() < end.size() || !std::equal(end.begin(), end.end(), step.begin())) return std::nullopt;
    steps.push_back(concatenated({step.begin() + std::ssize(end), step.end()}, end));
  }
  return steps;
}

std::string choice_of(const EditContext& context, const std::vector<Words>& choices) {
  std::vector<std::string> texts;
  for (const Words& words : choices) texts.push_back(words.empty() ? context.style.empty : joined(words, " "));
  return context.style.choice_of(texts);
}

bool is_one_item(const std::vector<Words>& choices) {
  // A second postfix operator would change the first.
  return choices.size() == 1 && choices[0].size() == 1 &&
         std::string_view("?*+").find(choices[0][0].back()) == std::string::npos;
}

std::string as_repetition(const EditContext& context, const RightRecursion& recursion) {
  const auto any_number_of = [&](const std::vector<Words>& steps) {
    return context.style.any_number_of(choice_of(context, steps), is_one_item(steps));
  };
  const std::string ends = choice_of(context, recursion.ends);
  const std::optional<std::vector<Words>> after = steps_after_end(recursion);
  if (!after) return any_number_of(recursion.steps) + " " + (recursion.ends.size() == 1 ? ends : "(" + ends + ")");
  if (std::ranges::is_permutation(*after, recursion.ends)) return context.style.at_least_one(ends, is_one_item(*after));
  return (recursion.ends[0].empty() ? "" : ends + " ") + any_number_of(*after);
}

/// The new alternatives take over the comments of the old ones, in order.
Edits rewrite_with(const EditContext& context, RuleId rule, const std::vector<std::string>& texts) {
  Branches branches = branches_of(context, rule);
  for (size_t index = texts.size(); index < branches.size(); ++index) {
    std::vector<std::string>& above = branches[texts.size() - 1].comments_above;
    above.insert(above.end(), branches[index].comments_above.begin(), branches[index].comments_above.end());
    if (!branches[index].comment_after.empty()) above.push_back(branches[index].comment_after);
  }
  branches.resize(texts.size());
  for (size_t index = 0; index < texts.size(); ++index) branches[index].text = texts[index];
  return rewrite_rule(context, rule, branches);
}

std::vector<std::string> as_left_recursion(const EditContext& context, const Rule& rule,
                                           const RightRecursion& recursion, const std::vector<Words>& steps) {
  std::vector<std::string> texts;
  for (const Words& step : steps) texts.push_back(context.style.reference(rule.name) + " " + joined(step, " "));
  std::vector<std::string> ends;
  for (const Words& end : recursion.ends) ends.push_back(choice_of(context, {end}));
  return recursion.end_is_first ? concatenated(ends, texts) : concatenated(texts, ends);
}

}  // namespace

void offer_recursion_rewrites(const EditContext& context, Span selection, Offers& offers) {
  const Occurrence* at = context.index.at(selection.begin);
  if (at == nullptr || at->name != at->owner || !can_take_apart(context, at->owner)) return;
  const Rule& rule = context.syntax.rules[at->owner];
  const std::optional<RightRecursion> recursion = right_recursion_of(context, rule);
  if (!recursion) return;

  const auto offer = [&](std::string_view into, const std::vector<std::string>& texts) {
    offers.push_back({fmt::format("Turn the right recursion of `{}` into {}", excerpt(rule.name), into),
                      Offer::Kind::Rewrite,
                      rule.where().span,
                      "",
                      ready(rewrite_with(context, at->owner, texts)),
                      {Promise::Level::KeepsTrees, at->owner, {rule.name}}});
  };
  const std::optional<std::vector<Words>> after = steps_after_end(*recursion);
  if (after) offer("left recursion", as_left_recursion(context, rule, *recursion, *after));
  if (context.style.has_groups()) offer("a repetition", {as_repetition(context, *recursion)});
}

}  // namespace earley::editing
