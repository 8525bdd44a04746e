#include "engine/edit/actions/phrases.h"

#include <algorithm>

#include "engine/text/characters.h"

namespace earley::editing {

namespace {

std::string trimmed_text(const EditContext& context, Span span) {
  const std::string_view text = context.file.text();
  const auto is_gap = [&](char byte) { return is_space(byte) || byte == context.style.item_joint.front(); };
  while (span.begin < span.end && is_gap(text[span.begin])) ++span.begin;
  return span.begin < span.end ? context.file.text_of(span) : "";
}

/// `room` holds the items and all that goes with them.
Phrase phrase_in(const EditContext& context, std::span<const Expression> items, Span room) {
  Phrase phrase;
  for (const Expression& item : items) {
    const Span span = item.where.span;
    const std::string before = trimmed_text(context, {room.begin, span.begin});
    phrase.parts.push_back({before + context.file.text_of(span), &item, before.empty()});
    room.begin = span.end;
  }
  if (!items.empty()) phrase.tail = trimmed_text(context, room);
  return phrase;
}

/// Whether a postfix operator can follow it with no brackets.
bool is_one_operand(const Phrases& choices) {
  if (choices.size() != 1 || choices[0].parts.size() != 1) return false;
  const Expression* const item = choices[0].parts[0].item;
  return item != nullptr && item->kind != Expression::Kind::Repeat;
}

std::string choice_text(const EditContext& context, const Phrases& choices) {
  std::vector<std::string> texts;
  for (const Phrase& choice : choices) texts.push_back(text_of(context, rest_of(choice, 0)));
  return context.style.choice_of(texts);
}

}  // namespace

Phrases phrases_of(const EditContext& context, RuleId rule) {
  Branches branches = branches_of(context, rule);
  Phrases phrases;
  for (const Alternative& alternative : context.syntax.rules[rule].alternatives) {
    Phrase phrase = phrase_in(context, alternative.items, alternative.where.span);
    phrase.written = std::move(branches[phrases.size()]);
    if (alternative.items.empty() && !has_only_items(context, alternative)) phrase.tail = phrase.written.text;
    phrases.push_back(std::move(phrase));
  }
  return phrases;
}

Phrases choices_in(const EditContext& context, const Expression& item) {
  const Span span = item.where.span;
  if (item.kind == Expression::Kind::Sequence && span.size() >= 2)
    return {phrase_in(context, item.children, {span.begin + 1, span.end - 1})};
  if (item.kind != Expression::Kind::Choice) return {phrase_in(context, {&item, 1}, span)};
  Phrases choices;
  for (const Expression& choice : item.children)
    choices.push_back(phrase_in(context, choice.children, choice.where.span));
  return choices;
}

Phrase rest_of(const Phrase& phrase, size_t first) {
  return {{phrase.parts.begin() + static_cast<ptrdiff_t>(first), phrase.parts.end()}, phrase.tail};
}

void take_comments(Phrase& heir, const Phrase& from) {
  std::vector<std::string>& above = heir.written.comments_above;
  above.insert(above.end(), from.written.comments_above.begin(), from.written.comments_above.end());
  if (heir.written.comment_after.empty()) {
    heir.written.comment_after = from.written.comment_after;
  } else if (!from.written.comment_after.empty()) {
    above.push_back(from.written.comment_after);
  }
}

std::string text_of(const EditContext& context, const Phrase& phrase) {
  if (!phrase.written.text.empty()) return phrase.written.text;
  if (phrase.parts.empty()) return phrase.tail.empty() ? context.style.empty : phrase.tail;
  std::vector<std::string> texts;
  for (const Part& part : phrase.parts) texts.push_back(part.text);
  return joined(texts, context.style.item_joint) + (phrase.tail.empty() ? "" : " " + phrase.tail);
}

Branches branches_of(const EditContext& context, const Phrases& phrases) {
  Branches branches;
  for (const Phrase& phrase : phrases) branches.emplace_back(phrase.written).text = text_of(context, phrase);
  return branches;
}

std::vector<Part> one_of(const EditContext& context, const Phrases& choices) {
  if (choices.size() == 1) return choices.front().parts;
  Phrases others = choices;
  const bool is_optional = std::erase_if(others, [](const Phrase& one) { return one.parts.empty(); }) == 1;
  if (!is_optional) return {{"(" + choice_text(context, choices) + ")"}};
  const std::string text = choice_text(context, others);
  return {{context.style.optional(text, is_one_operand(others))}};
}

Part repetition_of(const EditContext& context, const Phrases& choices, Times times) {
  const std::string text = choice_text(context, choices);
  const std::string operand = is_one_operand(choices) ? text : "(" + text + ")";
  if (context.style.repetition == RepetitionStyle::Prefix) return {(times == Times::Any ? "*" : "1*") + operand};
  if (context.style.repetition != RepetitionStyle::Braces)
    return {operand + std::string(context.style.postfix_joint) + (times == Times::Any ? "*" : "+")};
  return {(times == Times::Any ? "" : operand + context.style.item_joint) + "{ " + text + " }"};
}

}  // namespace earley::editing
