// A right-recursive rule, L → step L | end, is any number of steps and then an end. That can be said without the
// recursion, and with left recursion where the end is empty, or is what each step begins with.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/edit/actions/phrases.h"
#include "engine/text/display.h"

namespace earley::editing {

namespace {

struct RightRecursion {
  Phrases steps;
  Phrases ends;
  bool end_is_first = false;
};

bool same_parts(const Phrase& one, const Phrase& other) { return one.parts == other.parts; }

Phrase followed_by(Phrase phrase, std::span<const Part> more) {
  phrase.parts.insert(phrase.parts.end(), more.begin(), more.end());
  return phrase;
}

std::optional<RightRecursion> right_recursion_of(const EditContext& context, const std::string& rule,
                                                 const Phrases& phrases) {
  const auto is_rule = [&](const Part& part) { return part.is_bare && is_name(*part.item, rule); };
  RightRecursion found;
  for (const Phrase& written : phrases) {
    Phrase phrase = rest_of(written, 0);
    if (!phrase.tail.empty() || (!phrase.parts.empty() && is_name(*phrase.parts.front().item, rule)))
      return std::nullopt;
    const Expression* const last = phrase.parts.empty() ? nullptr : phrase.parts.back().item;
    const bool ends_in_option = last != nullptr && phrase.parts.back().is_bare && !optional_items(*last).empty();
    const Phrases option = ends_in_option ? choices_in(context, last->children.front()) : Phrases();
    if (option.size() == 1 && is_rule(option[0].parts.back())) {
      phrase.parts.pop_back();
      found.ends.push_back(phrase);
      found.steps.emplace_back(followed_by(phrase, option[0].parts)).parts.pop_back();
    } else if (last != nullptr && is_rule(phrase.parts.back())) {
      found.steps.emplace_back(phrase).parts.pop_back();
    } else {
      found.ends.push_back(phrase);
      found.end_is_first |= found.steps.empty();
    }
  }
  const bool has_empty_step = std::ranges::any_of(found.steps, [](const Phrase& step) { return step.parts.empty(); });
  return found.steps.empty() || found.ends.empty() || has_empty_step ? std::nullopt : std::optional(found);
}

/// The steps that follow the end, if it can come first: (e g)* e is e (g e)*.
std::optional<Phrases> steps_after_end(const RightRecursion& recursion) {
  if (std::ranges::is_permutation(recursion.steps, recursion.ends, same_parts)) return recursion.steps;
  if (recursion.ends.size() != 1) return std::nullopt;
  const std::vector<Part>& end = recursion.ends.front().parts;
  Phrases steps;
  for (const Phrase& step : recursion.steps) {
    if (std::ranges::mismatch(end, step.parts).in1 != end.end()) return std::nullopt;
    steps.push_back(followed_by(rest_of(step, end.size()), end));
  }
  return steps;
}

Phrase as_repetition(const EditContext& context, const RightRecursion& recursion) {
  const std::optional<Phrases> after = steps_after_end(recursion);
  if (!after) return followed_by({{repetition_of(context, recursion.steps)}}, one_of(context, recursion.ends));
  if (std::ranges::is_permutation(*after, recursion.ends, same_parts))
    return {{repetition_of(context, recursion.ends, Times::AtLeastOne)}};
  return followed_by(recursion.ends.front(), std::array{repetition_of(context, *after)});
}

Phrases as_left_recursion(const Part& rule, const RightRecursion& recursion, const Phrases& steps) {
  Phrases phrases;
  for (const Phrase& step : steps) phrases.push_back(followed_by({{rule}}, step.parts));
  phrases.insert(recursion.end_is_first ? phrases.begin() : phrases.end(), recursion.ends.begin(),
                 recursion.ends.end());
  return phrases;
}

}  // namespace

void offer_right_recursion_rewrites(const EditContext& context, Span selection, Offers& offers) {
  const Occurrence* at = context.index.at(selection.begin);
  if (at == nullptr || at->name != at->owner || !can_take_apart(context, at->owner)) return;
  const Rule& rule = context.syntax.rules[at->owner];
  if (!std::ranges::all_of(rule.alternatives, [&](const Alternative& one) { return can_change_items(context, one); }))
    return;
  const Phrases old_phrases = phrases_of(context, at->owner);
  const std::optional<RightRecursion> recursion = right_recursion_of(context, rule.name, old_phrases);
  if (!recursion) return;
  const auto offer = [&](std::string_view into, Phrases phrases) {
    // The new alternatives take over the comments of the old ones, in order.
    for (size_t index = 0; index < old_phrases.size(); ++index)
      take_comments(phrases[std::min(index, phrases.size() - 1)], old_phrases[index]);
    offers.push_back({fmt::format("Turn the right recursion of {} into {}", quoted_excerpt(rule.name), into),
                      Offer::Kind::Rewrite,
                      rule.where().span,
                      "",
                      ready(rewrite_rule(context, at->owner, branches_of(context, phrases))),
                      {Promise::Level::KeepsTrees, at->owner, {rule.name}}});
  };
  if (const std::optional<Phrases> after = steps_after_end(*recursion)) {
    offer("left recursion", as_left_recursion({context.style.reference(rule.name)}, *recursion, *after));
  }
  if (context.style.has_groups()) offer("a repetition", {as_repetition(context, *recursion)});
}

}  // namespace earley::editing
