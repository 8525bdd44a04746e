#include <algorithm>

#include "engine/edit/actions/rule_writer.h"

namespace earley::editing {
namespace {

/// The alternatives of a rule or of a group.
using Choices = std::vector<Span>;

/// Those that make up exactly `selection`.
template <typename Things, typename SpanOf>
std::span<const typename Things::value_type> run_of(const Things& things, Span selection, SpanOf span_of) {
  const auto first =
      std::ranges::find_if(things, [&](const auto& one) { return span_of(one).begin == selection.begin; });
  const auto last =
      std::find_if(first, things.end(), [&](const auto& one) { return span_of(one).end == selection.end; });
  if (last == things.end()) return {};
  return {first, last + 1};
}

Span span_of_item(const Expression& item) { return item.where.span; }

Choices choices_of(std::span<const Expression> choices) {
  Choices spans;
  for (const Expression& choice : choices) spans.push_back(choice.where.span);
  return spans;
}

/// A selected group loses its brackets.
Choices choices_of_items(std::span<const Expression> items, Span selection) {
  const Expression& only = items.front();
  if (items.size() == 1 && only.kind == Expression::Kind::Choice) return choices_of(only.children);
  if (items.size() > 1 || only.kind != Expression::Kind::Sequence || only.children.empty()) return {selection};
  return {{only.children.front().where.span.begin, only.children.back().where.span.end}};
}

Choices selected_in(std::span<const Expression> items, Span selection) {
  if (const auto run = run_of(items, selection, span_of_item); !run.empty()) return choices_of_items(run, selection);
  for (const Expression& item : items) {
    if (!item.where.span.contains(selection) || item.kind == Expression::Kind::Name) continue;
    const auto run = run_of(item.children, selection, span_of_item);
    return item.kind == Expression::Kind::Choice && !run.empty() ? choices_of(run)
                                                                 : selected_in(item.children, selection);
  }
  return {};
}

/// The new rule's alternatives; none if the selection is no run of items or of alternatives.
Choices selected_choices(const EditContext& context, const WrittenRule& written, Span selection) {
  const auto run = run_of(written.alternatives, selection, [](const WrittenAlternative& one) { return one.span; });
  Choices choices;
  if (run.size() > 1 && can_rearrange(context, written.rule)) {
    for (const WrittenAlternative& alternative : run) choices.push_back(alternative.span);
  }
  for (const WrittenAlternative& place : written.alternatives) {
    const Alternative& alternative = context.file.alternative(written, place);
    if (place.span.contains(selection) && can_change_items(context, alternative))
      choices = selected_in(alternative.items, selection);
  }
  return choices;
}

/// ANTLR 4 finds the operators of a left-recursive rule by its own name at either end of an alternative. With that in
/// another rule they would lose their precedence, or be refused as indirect left recursion.
bool takes_operand(const EditContext& context, const Rule& rule, Span selection) {
  const auto is_left_recursive = [&](const Alternative& one) {
    return !one.items.empty() && is_name(one.items.front(), rule.name);
  };
  const auto is_taken = [&](const Expression& item) {
    return is_name(item, rule.name) && selection.contains(item.where.span);
  };
  return context.syntax.conventions.order_is_precedence && std::ranges::any_of(rule.alternatives, is_left_recursive) &&
         std::ranges::any_of(rule.alternatives, [&](const Alternative& one) {
           return !one.items.empty() && (is_taken(one.items.front()) || is_taken(one.items.back()));
         });
}

bool uses_parameter(const EditContext& context, Span selection) {
  return std::ranges::any_of(context.index.within({kMainFile, selection}), [&](const Occurrence& one) {
    return context.index.name_of(one).kind == Name::Kind::Parameter;
  });
}

Branches branches_in(const EditContext& context, const Choices& choices) {
  Branches branches;
  uint32_t end = choices.front().begin;
  for (const Span choice : choices) {
    Branch branch{context.file.text_of(choice)};
    for (const Span comment : context.file.comments_in({end, choice.begin})) {
      if (branches.back().comment_after.empty() && context.file.is_one_line({end, comment.begin})) {
        branches.back().comment_after = context.file.text_of(comment);
      } else {
        branch.comments_above.push_back(context.file.text_of(comment));
      }
    }
    branches.push_back(std::move(branch));
    end = choice.end;
  }
  return branches;
}

/// Where the notation can hide a rule from the tool's tree, the new rule is hidden, so that the tree stays as it is. A
/// hidden rule cannot take an alternative that has a label.
std::string name_of_part(const EditContext& context, const WrittenRule& host, Span selection) {
  const std::string name = context.style.longer_name(context.syntax.rules[host.rule].name, "part");
  const std::string_view hide = context.style.shaping.hide;
  const bool takes_label = std::ranges::any_of(host.alternatives, [&](const WrittenAlternative& one) {
    return selection.contains(one.span) && !context.file.alternative(host, one).label.empty();
  });
  return fresh_name(context, takes_label || name.starts_with(hide) ? name : std::string(hide) + name);
}

}  // namespace

void offer_extraction(const EditContext& context, Span selection, Offers& offers) {
  selection = {context.file.skip_forward(selection.begin), context.file.skip_backward(selection.end)};
  const WrittenRule* written = context.file.rule_at(selection.begin);
  if (selection.begin >= selection.end || written == nullptr) return;
  const Rule& host = context.syntax.rules[written->rule];
  if (host.kind != Rule::Kind::Rule || uses_parameter(context, selection) || takes_operand(context, host, selection) ||
      has_label_before(context, selection.begin)) {
    return;
  }
  const Choices choices = selected_choices(context, *written, selection);
  if (choices.empty()) return;

  const NewRule rule{name_of_part(context, *written, selection), branches_in(context, choices)};
  Edits edits{TextEdit::replace(selection, context.style.reference(rule.name)),
              add_rules(context, *written, {&rule, 1})};
  // `a(b)` needs no blank, but two names do.
  if (selection.begin > 0 && is_name_part(context.file.text()[selection.begin - 1])) edits[0].text.insert(0, " ");
  if (selection.end < context.file.text().size() && is_name_part(context.file.text()[selection.end]))
    edits[0].text += " ";
  offers.push_back({.title = "Extract into a new rule",
                    .kind = Offer::Kind::Extract,
                    .subject = selection,
                    .draft = ready(std::move(edits)),
                    .promise = {Promise::Level::KeepsTrees, written->rule, {rule.name}},
                    .can_wait = true});
}

}  // namespace earley::editing
