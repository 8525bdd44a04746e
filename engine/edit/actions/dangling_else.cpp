// Binds an else to the nearest if. In yacc that is a matter of precedence. Elsewhere the statement before an else must
// be closed: it may not end in an if with no else. So each rule that can end in one gets a closed copy.
#include <algorithm>
#include <set>

#include "engine/edit/actions/declarations.h"
#include "engine/edit/actions/part_edits.h"
#include "engine/edit/actions/rule_writer.h"

namespace earley::editing {
namespace {

/// With more rules to copy, the result would be harder to read than the ambiguity.
constexpr size_t kMostClosedRules = 24;
/// Alternatives that are closed anyway belong to both copies of a rule. More than these get a rule of their own.
constexpr ptrdiff_t kMostCopiedAlternatives = 2;

struct IfStatement {
  /// The alternative that has no else. Where the else has a rule of its own, that rule's empty alternative.
  const Alternative* without_else = nullptr;
  /// The alternative that has or may have one, and its rule.
  const Alternative* with_else = nullptr;
  RuleId rule = kNone;
  /// The statement before the else.
  const Expression* then_part = nullptr;
  /// From the else on.
  std::span<const Expression> else_part;
  /// What stands for `else_part` in `with_else`, if it is optional there: a group or a rule's name.
  const Expression* optional = nullptr;
};

std::optional<IfStatement> with_optional_else(const EditContext& context, RuleId rule, const Alternative& alternative) {
  if (alternative.items.size() < 2) return std::nullopt;
  const Expression& last = alternative.items.back();
  IfStatement found{nullptr, &alternative, rule, &alternative.items.end()[-2], optional_items(last), &last};
  if (const RuleId tail = rule_named_by(context, last); tail != kNone && !context.file.definitions_of(tail).empty()) {
    const std::vector<Alternative>& both = context.syntax.rules[tail].alternatives;
    if (both.size() != 2 || both[0].items.empty() == both[1].items.empty()) return std::nullopt;
    found.without_else = &both[both[0].items.empty() ? 0 : 1];
    found.else_part = both[both[0].items.empty() ? 1 : 0].items;
  }
  return found.else_part.empty() ? std::nullopt : std::optional(found);
}

std::optional<IfStatement> find_if_statement(const EditContext& context, const KnownFlaw& flaw) {
  const auto alternative_of = [&](const Suspect& suspect) {
    return &context.syntax.rules[suspect.rule].alternatives[suspect.alternative];
  };
  if (flaw.suspects.empty()) return std::nullopt;
  const Alternative* shorter = alternative_of(flaw.suspects.front());
  const Alternative* longer = alternative_of(flaw.suspects.back());
  const size_t shared = shorter->items.size();
  if (shared == 0 || shared >= longer->items.size())
    return with_optional_else(context, flaw.suspects.back().rule, *longer);
  return IfStatement{shorter, longer, flaw.suspects.back().rule, &longer->items[shared - 1],
                     std::span(longer->items).subspan(shared)};
}

Edits declare_nearest(const EditContext& context, const IfStatement& statement) {
  const Expression& keyword = statement.else_part.front();
  if (statement.without_else == nullptr || rule_named_by(context, keyword) != kNone) return {};
  const std::string_view declare = context.style.declarations.non_associative;
  const PrecedenceLevel* const level = level_of(context, keyword);
  const TextEdit declare_else = declare_last(context, declare, context.file.text_of(keyword.where.span));
  // An if that has a precedence of its own only needs the else to bind tighter.
  const std::vector<Expression>& own = statement.without_else->precedence;
  if (level == nullptr && !own.empty() && level_of(context, own.front()) != nullptr) return {declare_else};
  const std::string lower = fresh_name(context, "NO_ELSE");
  Edits edits{
      give_precedence(context, *statement.without_else, lower),
      level != nullptr ? declare_before(context, *level, declare, lower) : declare_last(context, declare, lower)};
  if (level == nullptr) edits.push_back(declare_else);
  return edits;
}

class Closer {
 public:
  Closer(const EditContext& context, const IfStatement& statement) : context_(context), if_(statement) {}

  Edits close() && {
    const RuleId statement = rule_named_by(context_, *if_.then_part);
    if (statement == kNone) return {};
    find_open_rules(statement);
    if (!open_.contains(statement) || !open_.contains(if_.rule) || !can_close(statement) ||
        open_.size() > kMostClosedRules || !std::ranges::all_of(open_, [&](RuleId rule) { return can_copy(rule); })) {
      return {};
    }
    for (const RuleId rule : open_) close_rule(rule);
    remove_else_rule();
    return std::move(edits_);
  }

 private:
  const std::vector<Alternative>& alternatives_of(RuleId rule) const {
    return context_.syntax.rules[rule].alternatives;
  }
  bool has_labels(RuleId rule) const {
    return context_.style.labels_all_or_none && !alternatives_of(rule).front().label.empty();
  }

  /// An action goes with its alternative, unless it names a rule that may be replaced by its closed copy.
  bool can_copy(RuleId rule) const {
    if (can_take_apart(context_, rule)) return true;
    if (!has_only_actions_of_alternatives(context_, rule) || context_.style.has_declarations()) return false;
    const auto names_open_rule = [&](const Occurrence& name) {
      return name.role == Occurrence::Role::Mention && open_.contains(context_.index.name_of(name).rule);
    };
    return std::ranges::none_of(context_.syntax.rules[rule].definitions, [&](const Definition& definition) {
      return std::ranges::any_of(context_.index.within({kMainFile, definition.whole}), names_open_rule);
    });
  }

  /// Two rules cannot have one label.
  std::string with_closed_label(std::string text, const Alternative& alternative) const {
    const size_t label = text.rfind(alternative.label);
    return text.replace(label, alternative.label.size(), context_.style.longer_name(alternative.label, "closed"));
  }

  bool is_open_if(const Alternative& alternative) const {
    return &alternative == (if_.optional == nullptr ? if_.without_else : if_.with_else);
  }

  /// The item that an alternative ends in, once it has its else.
  const Expression* last_item(const Alternative& alternative) const {
    if (&alternative == if_.with_else) return &if_.else_part.back();
    return alternative.items.empty() ? nullptr : &alternative.items.back();
  }
  RuleId last_rule(const Alternative& alternative) const {
    return last_item(alternative) == nullptr ? kNone : rule_named_by(context_, *last_item(alternative));
  }

  /// Of the rules that a statement can end in, those that can end in an if with no else.
  void find_open_rules(RuleId statement) {
    std::vector<RuleId> ends{statement};
    std::set<RuleId> seen{statement, kNone};
    std::multimap<RuleId, RuleId> ending_in;
    std::vector<RuleId> pending;
    for (size_t next = 0; next < ends.size(); ++next) {
      for (const Alternative& alternative : alternatives_of(ends[next])) {
        if (is_open_if(alternative)) pending.push_back(ends[next]);
        ending_in.emplace(last_rule(alternative), ends[next]);
        if (seen.insert(last_rule(alternative)).second) ends.push_back(last_rule(alternative));
      }
    }
    while (!pending.empty()) {
      const RuleId rule = pending.back();
      pending.pop_back();
      if (!open_.insert(rule).second) continue;
      for (auto [user, end] = ending_in.equal_range(rule); user != end; ++user) pending.push_back(user->second);
    }
  }

  /// A rule that is nothing but the if with no else has no closed copy.
  bool can_close(RuleId rule) const {
    return if_.optional != nullptr || alternatives_of(rule).size() > 1 || !is_open_if(alternatives_of(rule).front());
  }

  std::string closed_name(RuleId rule) const { return fresh_name(context_, rule, "closed"); }

  TextEdit closing(const Expression& item) const {
    return TextEdit::replace(item.where.span, context_.style.reference(closed_name(rule_named_by(context_, item))));
  }

  /// The if with its else. `in_else` are edits to the else part.
  std::string full_if(Edits in_else) const {
    Edits edits = std::move(in_else);
    if (if_.optional != nullptr) {
      const Span else_part{if_.else_part.front().where.span.begin, if_.else_part.back().where.span.end};
      edits = {TextEdit::replace(if_.optional->where.span, edited_text(context_, else_part, std::move(edits)))};
    }
    edits.push_back(closing(*if_.then_part));
    return edited_text(context_, if_.with_else->where.span, std::move(edits));
  }

  bool is_simple(const Alternative& alternative) const {
    return &alternative != if_.with_else && !open_.contains(last_rule(alternative));
  }

  void close_rule(RuleId rule) {
    const Branches branches = branches_of(context_, rule);
    const auto simple_count =
        std::ranges::count_if(alternatives_of(rule), [&](const auto& one) { return is_simple(one); });
    Branches kept;
    NewRule closed{closed_name(rule)};
    NewRule simple{fresh_name(context_, rule, "simple")};
    for (size_t index = 0; index < branches.size(); ++index) {
      const Alternative& alternative = alternatives_of(rule)[index];
      Branch branch = branches[index];
      if (is_simple(alternative) && simple_count > kMostCopiedAlternatives && !has_labels(rule)) {
        simple.branches.push_back(branch);
        if (simple.branches.size() > 1) continue;
        branch = {context_.style.reference(simple.name)};
      }
      if (std::optional<std::string> text = closed_text(alternative, branch))
        closed.branches.push_back({has_labels(rule) ? with_closed_label(*text, alternative) : *text});
      if (&alternative == if_.with_else) {
        if (if_.optional != nullptr) kept.push_back({short_if()});
        branch.text = full_if({});
      }
      kept.push_back(std::move(branch));
    }
    if (closed.branches.empty()) return;
    std::vector<NewRule> more{std::move(closed)};
    if (!simple.branches.empty()) more.push_back(std::move(simple));
    append(edits_, rewrite_rule(context_, rule, kept, more));
  }

  /// Nothing for an alternative that is always open.
  std::optional<std::string> closed_text(const Alternative& alternative, const Branch& branch) const {
    if (is_simple(alternative)) return branch.text;
    const RuleId last = last_rule(alternative);
    if (&alternative == if_.with_else)
      return full_if(open_.contains(last) ? Edits{closing(if_.else_part.back())} : Edits());
    if (is_open_if(alternative) || !can_close(last)) return std::nullopt;
    return edited_text(context_, alternative.where.span, {closing(alternative.items.back())});
  }

  std::string short_if() const {
    const Span tail{if_.then_part->where.span.end, if_.optional->where.span.end};
    return edited_text(context_, if_.with_else->where.span, {TextEdit::remove(tail)});
  }

  void remove_else_rule() {
    const RuleId rule = if_.optional == nullptr ? kNone : rule_named_by(context_, *if_.optional);
    if (rule == kNone ||
        context_.index.names()[rule].occurrences.size() > context_.syntax.rules[rule].definitions.size() + 1)
      return;
    append(edits_, remove_rule(context_, rule, context_.syntax.rules[if_.rule].definitions.front().whole.begin));
  }

  const EditContext& context_;
  const IfStatement& if_;
  std::set<RuleId> open_;
  Edits edits_;
};

}  // namespace

void offer_else_binding(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  const std::optional<IfStatement> statement = find_if_statement(context, flaw);
  if (!statement) return;
  Edits edits =
      context.style.has_declarations() ? declare_nearest(context, *statement) : Closer(context, *statement).close();
  if (edits.empty()) return;
  const std::string title = context.style.has_declarations() || !context.language.tool().picks_a_reading()
                                ? "Bind each else to the nearest if"
                                : "Bind each else to the nearest if (adds rules to the tree)";
  offers.push_back(fix_of(flaw, flaw.source, title, std::move(edits)));
  offers.back().is_preferred = true;
}

}  // namespace earley::editing
