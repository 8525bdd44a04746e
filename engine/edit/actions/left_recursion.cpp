// Removes left recursion, or makes it direct, by Paull's method. Take the rules
//
//     expr → sum | n        sum → expr + n
//
// The rules of the cycle are settled one by one, and the target last. Where an alternative starts with a rule that is
// settled already, that rule's alternatives take its place. So `sum` stays, and `expr` becomes
//
//     expr → expr + n | n
//
// Now the recursion is direct, and nothing uses `sum`. To remove it too, the steps become a repetition: n (+ n)*.
// A group, or a part that can be empty, is opened in the same way where it hides a rule of the cycle.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/edit/actions/phrases.h"
#include "engine/grammar/relations.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::editing {

namespace {

/// Past these, the result would be too long to read.
constexpr size_t kMostRulesInCycle = 32;
constexpr size_t kMostOpenedPhrases = 256;

/// The rules that can start with each other.
class LeftCycle {
 public:
  LeftCycle(const EditContext& context, RuleId member) : context_(context) {
    const Grammar& grammar = context.language.grammar();
    const SymbolId symbol = grammar.find_rule(context.syntax.rules[member].name);
    if (symbol == kNone || !context.language.facts().holds(Fact::LeftRecursive, symbol)) return;
    const std::vector<bool> nullable = nullable_symbols(grammar);
    const Components components = components_of(corner_graph(grammar, nullable, Corner::Left));
    for (const SymbolId id : grammar.nonterminals()) {
      if (components.of_node[id] == components.of_node[symbol]) rules.insert(grammar.symbol(id).rule);
      if (nullable[id] && !grammar.symbol(id).is_helper()) nullable_.insert(grammar.symbol(id).rule);
    }
  }

  bool can_be_rewritten() const {
    return !rules.empty() && rules.size() <= kMostRulesInCycle &&
           std::ranges::all_of(rules, [&](RuleId rule) { return can_take_apart(context_, rule); });
  }

  /// The first that is used from outside, or else the first.
  RuleId entrance() const {
    const auto is_entered = [&](RuleId rule) {
      return std::ranges::any_of(context_.index.names()[rule].occurrences, [&](const Occurrence* use) {
        return use->role == Occurrence::Role::Use && !rules.contains(use->owner);
      });
    };
    const auto found = std::ranges::find_if(rules, is_entered);
    return *(found == rules.end() ? rules.begin() : found);
  }

  bool can_be_empty(const Expression& item) const {
    const auto is_empty = [&](const Expression& child) { return can_be_empty(child); };
    switch (item.kind) {
      case Expression::Kind::Sequence: return std::ranges::all_of(item.children, is_empty);
      case Expression::Kind::Choice: return std::ranges::any_of(item.children, is_empty);
      case Expression::Kind::Repeat: return item.least == 0 || can_be_empty(item.children.front());
      default: return nullable_.contains(rule_named_by(context_, item));
    }
  }

  /// Whether it can start with one of the rules.
  bool leads_in(const Expression& item) const {
    if (item.kind == Expression::Kind::Name) return rules.contains(rule_named_by(context_, item));
    for (const Expression& child : item.children) {
      if (leads_in(child)) return true;
      if (item.kind == Expression::Kind::Sequence && !can_be_empty(child)) break;
    }
    return false;
  }

  bool leads_in(const Phrase& phrase) const {
    for (const Part& part : phrase.parts) {
      if (part.item == nullptr) break;
      if (leads_in(*part.item)) return true;
      if (!part.is_rest_of_repetition && !can_be_empty(*part.item)) break;
    }
    return false;
  }

  std::set<RuleId> rules;

 private:
  const EditContext& context_;
  std::set<RuleId> nullable_;
};

bool has_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_name_part(text[at - 1])) && (end == text.size() || !is_name_part(text[end]))) return true;
  }
  return false;
}

enum class Goal : uint8_t { NoRecursion, DirectRecursion };

class Unwinder {
 public:
  Unwinder(const EditContext& context, const LeftCycle& cycle, RuleId target)
      : context_(context), cycle_(cycle), target_(target) {}

  /// The offer has only its edits and its promise. Nothing where a label or a limit is in the way.
  std::optional<Offer> unwind(Goal goal) && {
    for (const RuleId rule : cycle_.rules) {
      if (rule != target_ && !settle(rule, Goal::NoRecursion)) return std::nullopt;
    }
    if (!settle(target_, goal)) return std::nullopt;

    Promise promise{Promise::Level::KeepsTrees, target_};
    for (const RuleId rule : opened_rules_) promise.reshapes.push_back(name_of(rule));
    const std::set<RuleId> unused = rules_left_unused();
    promise.removes.assign(unused.begin(), unused.end());
    Edits edits;
    for (const RuleId rule : unused)
      append(edits, remove_rule(context_, rule, context_.syntax.rules[target_].definitions.front().whole.begin));
    for (const auto& [rule, tails] : rewritten_) {
      promise.reshapes.push_back(name_of(rule));
      for (const NewRule& tail : tails) promise.reshapes.push_back(tail.name);
      if (!unused.contains(rule)) {
        append(edits, rewrite_rule(context_, rule, branches_of(context_, settled_.at(rule)), tails));
      } else if (!tails.empty()) {
        edits.push_back(add_rules(context_, *context_.file.definitions_of(target_).front(), tails));
      }
    }
    return Offer{.kind = Offer::Kind::Rewrite, .draft = ready(std::move(edits)), .promise = std::move(promise)};
  }

 private:
  const std::string& name_of(RuleId rule) const { return context_.syntax.rules[rule].name; }

  RuleId first_rule_of(const Phrase& phrase) const {
    const bool has_item = !phrase.parts.empty() && phrase.parts[0].item != nullptr;
    return has_item ? rule_named_by(context_, *phrase.parts[0].item) : RuleId(kNone);
  }

  /// After this, the rule starts with no rule that was settled before it.
  bool settle(RuleId rule, Goal goal) {
    Phrases pending = phrases_of(context_, rule);
    std::ranges::reverse(pending);
    Phrases phrases;
    while (!pending.empty()) {
      Phrase phrase = std::move(pending.back());
      pending.pop_back();
      const RuleId first = first_rule_of(phrase);
      if (!cycle_.leads_in(phrase) || (cycle_.rules.contains(first) && !settled_.contains(first))) {
        phrases.push_back(std::move(phrase));
        continue;
      }
      const Phrases opened = open_first_part(phrase);
      if (opened.empty() || (opened_phrases_ += opened.size()) > kMostOpenedPhrases) return false;
      pending.insert(pending.end(), opened.rbegin(), opened.rend());
    }
    const bool is_recursive =
        std::ranges::any_of(phrases, [&](const Phrase& one) { return first_rule_of(one) == rule; });
    if (is_recursive || rule == target_) rewritten_.try_emplace(rule);
    if (is_recursive && goal == Goal::NoRecursion && !remove_direct_recursion(rule, phrases)) return false;
    settled_[rule] = std::move(phrases);
    return true;
  }

  /// The phrase once for each thing that its first part can be. None if that would lose a label.
  Phrases open_first_part(const Phrase& phrase) {
    Phrases opened = phrase.parts[0].is_bare ? ways_of(phrase.parts[0]) : Phrases();
    for (Phrase& way : opened) {
      if (!way.tail.empty() && phrase.parts.size() > 1) return {};
      way.parts.insert(way.parts.end(), phrase.parts.begin() + 1, phrase.parts.end());
      way = {std::move(way.parts), way.tail.empty() ? phrase.tail : way.tail};
    }
    if (!opened.empty()) take_comments(opened.front(), phrase);
    return opened;
  }

  Phrases ways_of(const Part& part) {
    const Expression& item = *part.item;
    if (const RuleId rule = rule_named_by(context_, item); rule != kNone) {
      opened_rules_.insert(rule);
      if (settled_.contains(rule)) return settled_.at(rule);
      return can_take_apart(context_, rule) ? phrases_of(context_, rule) : Phrases();
    }
    if (item.kind == Expression::Kind::Sequence || item.kind == Expression::Kind::Choice)
      return choices_in(context_, item);
    if (item.kind != Expression::Kind::Repeat || item.lazy || item.least > 1 ||
        (item.most != 1 && item.most != kUnbounded))
      return {};
    Phrases ways = choices_in(context_, item.children.front());
    if (item.most == kUnbounded) {
      const Part more{repetition_of(context_, ways).text, &item, true, true};
      for (Phrase& way : ways) way.parts.push_back(more);
    }
    if (item.least == 0 || part.is_rest_of_repetition) ways.emplace_back();
    return ways;
  }

  /// A → A step | base becomes A → base step*, or with no groups A → base A_tail and A_tail → step A_tail | ε.
  bool remove_direct_recursion(RuleId rule, Phrases& phrases) {
    Phrases steps;
    Phrases bases;
    Phrase whole;
    for (const Phrase& phrase : phrases) {
      const bool is_step = first_rule_of(phrase) == rule;
      if (!phrase.tail.empty() || (is_step && (phrase.parts.size() == 1 || !phrase.parts[0].is_bare))) return false;
      Phrase& rest = (is_step ? steps : bases).emplace_back(rest_of(phrase, is_step ? 1 : 0));
      take_comments(context_.style.has_groups() ? whole : rest, phrase);
    }
    if (bases.empty()) return false;
    if (context_.style.has_groups()) {
      const bool repeats_base = std::ranges::equal(bases, steps, {}, &Phrase::parts, &Phrase::parts);
      // A rule that is settled later may have to look into the bases.
      if (!repeats_base && std::ranges::any_of(bases, [&](const Phrase& base) { return cycle_.leads_in(base); })) {
        for (Phrase& base : bases) base.parts.push_back(repetition_of(context_, steps));
        take_comments(bases.front(), whole);
        phrases = std::move(bases);
        return true;
      }
      if (!repeats_base) whole.parts = one_of(context_, bases);
      whole.parts.push_back(repetition_of(context_, steps, repeats_base ? Times::AtLeastOne : Times::Any));
      phrases = {std::move(whole)};
      return true;
    }
    const std::string tail = fresh_name(context_, rule, "tail");
    for (Phrases* const some : {&bases, &steps}) {
      for (Phrase& phrase : *some) phrase.parts.push_back({context_.style.reference(tail)});
    }
    steps.emplace_back();
    rewritten_[rule].push_back({tail, branches_of(context_, steps)});
    phrases = std::move(bases);
    return true;
  }

  /// The rules of the cycle that nothing will use any more.
  std::set<RuleId> rules_left_unused() const {
    std::set<RuleId> unused;
    for (const RuleId rule : cycle_.rules) {
      if (rule != target_ && can_be_removed(context_, rule)) unused.insert(rule);
    }
    const auto is_used = [&](RuleId rule) { return is_used_outside(rule, unused); };
    for (auto used = unused.begin(); (used = std::ranges::find_if(unused, is_used)) != unused.end();)
      unused.erase(used);
    return unused;
  }

  bool is_used_outside(RuleId rule, const std::set<RuleId>& gone) const {
    const auto has_name = [&](const Branch& branch) { return has_word(branch.text, name_of(rule)); };
    for (const auto& [user, tails] : rewritten_) {
      if (!gone.contains(user) && std::ranges::any_of(branches_of(context_, settled_.at(user)), has_name)) return true;
      if (!tails.empty() && std::ranges::any_of(tails.front().branches, has_name)) return true;
    }
    return std::ranges::any_of(context_.index.names()[rule].occurrences, [&](const Occurrence* use) {
      return use->role == Occurrence::Role::Use && !gone.contains(use->owner) && !rewritten_.contains(use->owner);
    });
  }

  const EditContext& context_;
  const LeftCycle& cycle_;
  RuleId target_;
  std::map<RuleId, Phrases> settled_;
  /// Those that are written anew, with the rules that they need.
  std::map<RuleId, std::vector<NewRule>> rewritten_;
  std::set<RuleId> opened_rules_;
  size_t opened_phrases_ = 0;
};

std::optional<Offer> removal_of(const EditContext& context, const LeftCycle& cycle, RuleId target) {
  std::optional<Offer> offer = Unwinder(context, cycle, target).unwind(Goal::NoRecursion);
  if (!offer) return offer;
  const std::string& name = context.syntax.rules[target].name;
  offer->title = fmt::format("Remove the left recursion of {}", quoted_excerpt(name));
  offer->promise.objection = [&name](const Language& after) {
    const SymbolId rule = after.grammar().find_rule(name);
    const bool is_gone = rule != kNone && !after.facts().holds(Fact::LeftRecursive, rule);
    return is_gone ? ""
                   : fmt::format("{} would still be left-recursive, behind a part that can be empty.",
                                 quoted_excerpt(name));
  };
  return offer;
}

std::optional<Offer> folding_of(const EditContext& context, const LeftCycle& cycle) {
  const RuleId target = cycle.entrance();
  const auto hides_recursion = [&](const Alternative& alternative) {
    return !alternative.items.empty() && !is_name(alternative.items.front(), context.syntax.rules[target].name) &&
           cycle.leads_in(Expression{.children = alternative.items});
  };
  if (std::ranges::none_of(context.syntax.rules[target].alternatives, hides_recursion)) return std::nullopt;
  std::optional<Offer> offer = Unwinder(context, cycle, target).unwind(Goal::DirectRecursion);
  if (!offer) return offer;
  offer->title = fmt::format("Make the left recursion of {} direct", quoted_excerpt(context.syntax.rules[target].name));
  // Direct recursion gets a precedence from its order, which leaves fewer parses.
  if (context.syntax.conventions.order_is_precedence) offer->promise.level = Promise::Level::KeepsSentences;
  return offer;
}

}  // namespace

void offer_left_recursion_rewrites(const EditContext& context, Span selection, Offers& offers) {
  const Occurrence* const at = context.index.at(selection.begin);
  if (at == nullptr || at->role != Occurrence::Role::Definition || at->name != at->owner) return;
  const LeftCycle cycle(context, at->owner);
  if (!cycle.can_be_rewritten()) return;
  // A tool that refuses the recursion says so at the rule's name.
  const auto error = std::ranges::find_if(context.known.diagnostics, [&](const Diagnostic& one) {
    return one.code == "tool-error" && one.where == at->where;
  });
  bool is_first = true;
  for (std::optional<Offer> offer : {folding_of(context, cycle), removal_of(context, cycle, at->owner)}) {
    if (!offer) continue;
    offer->subject = at->where.span;
    if (error != context.known.diagnostics.end()) {
      offer->kind = Offer::Kind::Fix;
      offer->code = error->code;
      offer->promise.mends = &*error;
      offer->is_preferred = std::exchange(is_first, false);
    }
    offers.push_back(std::move(*offer));
  }
}

}  // namespace earley::editing
