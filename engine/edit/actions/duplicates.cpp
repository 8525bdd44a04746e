#include "engine/edit/actions/rule_writer.h"

namespace earley::editing {
namespace {

/// Removes a choice and the bar before it. The comments around them stay.
Edits remove_choice(const WrittenFile& file, Span choice) {
  const uint32_t bar_end = file.skip_backward(choice.begin);
  if (!file.text().substr(0, bar_end).ends_with(file.syntax().notation->style.bar)) return {};
  if (!file.comments_in({bar_end, choice.begin}).empty()) {
    return {TextEdit::remove({bar_end - 1, bar_end}), TextEdit::remove(file.with_own_lines(choice))};
  }
  Span span{bar_end - 1, choice.end};
  if (file.starts_line(span.begin) && !file.ends_line(span.end)) {
    // What follows on the line takes its place.
    while (is_blank(file.text()[span.end])) ++span.end;
    return {TextEdit::remove(span)};
  }
  return {TextEdit::remove(file.with_own_lines(span))};
}

}  // namespace

void offer_duplicate_removal(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  if (flaw.suspects.size() != 2) return;
  const Suspect& copy = flaw.suspects[1];
  const WrittenRule* written = context.file.rule_at(copy.span.begin);
  // The weights that are left would no longer add up.
  if (written == nullptr || context.syntax.rules[copy.rule].alternatives[copy.alternative].weight) return;

  Edits edits = remove_choice(context.file, copy.span);
  if (written->alternatives.front().span == copy.span) {
    edits = {TextEdit::remove(written->alternatives.size() == 1
                                  ? context.file.with_own_lines(written->whole)
                                  : Span{written->mark.end, written->alternatives[1].bar + 1})};
  }
  if (edits.empty()) return;
  offers.push_back(fix_of(flaw, flaw.rule, "Remove the duplicate alternative", std::move(edits)));
  offers.back().is_preferred = true;
}

}  // namespace earley::editing
