#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "engine/edit/actions/cuts.h"
#include "engine/edit/actions/offer.h"
#include "engine/edit/actions/part_edits.h"

namespace earley::editing {

namespace {

/// Each costs a proof, and a longer menu helps nobody.
constexpr size_t kMostDeadAlternativesInMenu = 16;
constexpr std::string_view kDeadAlternative = "dead-alternative";

/// Of a rule or a group. kNone where there is none.
ProductionId choice_at(const Grammar& grammar, Location where) {
  for (const ProductionId id : grammar.productions()) {
    const SymbolId owner = grammar.production(id).lhs;
    const Symbol::Kind kind = grammar.symbol(owner).kind;
    if (grammar.production(id).where == where && grammar.productions_of(owner).size() > 1 &&
        (kind == Symbol::Kind::Rule || kind == Symbol::Kind::Group))
      return id;
  }
  return kNone;
}

void offer_promotion(const EditContext& context, ProductionId choice, const Diagnostic& dead, Offers& offers) {
  const Grammar& grammar = context.language.grammar();
  const WrittenFile& file = context.file;
  const SymbolId owner = grammar.production(choice).lhs;
  const ProductionId winner =
      dead.related.empty() ? ProductionId(kNone) : choice_at(grammar, dead.related.front().where);
  const Span span = dead.where.span;
  if (winner >= choice || grammar.production(winner).lhs != owner || span.empty()) return;

  const uint32_t bar = file.skip_backward(span.begin) - 1;
  const bool has_own_lines = file.starts_line(bar) && file.ends_line(file.after_trailing_comments(span.end));
  const Span moved{span.begin, has_own_lines ? file.after_trailing_comments(span.end) : span.end};
  const Span rival = grammar.production(winner).where.span;
  const std::string gap = has_own_lines ? context.style.line_end + std::string(file.indent_at(bar)) : " ";
  Edits edits{TextEdit::insert(rival.begin, file.text_of(moved) + gap + context.style.bar + ' '),
              TextEdit::remove(file.with_own_lines({bar, moved.end}))};

  const auto dead_count = std::ranges::count(context.known.diagnostics, kDeadAlternative, &Diagnostic::code);
  const auto objection = [dead_count](const Language& after) {
    const bool has_fewer =
        std::ranges::count(after.tool().build({}).diagnostics, kDeadAlternative, &Diagnostic::code) < dead_count;
    return std::string(has_fewer ? "" : "Another alternative would then never win.");
  };
  offers.push_back(
      {.title = fmt::format("Move {} above {}, so that it wins (changes the tree)", quoted_part(context, span),
                            quoted_part(context, rival)),
       .subject = span,
       .code = dead.code,
       .draft = ready(std::move(edits)),
       .promise = {
           .level = Promise::Level::KeepsSentences, .rule = grammar.symbol(owner).rule, .objection = objection}});
}

}  // namespace

void offer_dead_alternative_fixes(const EditContext& context, Span selection, Offers& offers) {
  const Grammar& grammar = context.language.grammar();
  size_t count = 0;
  for (const Diagnostic& dead : context.known.diagnostics) {
    if (dead.code != kDeadAlternative || dead.where.file != kMainFile || !overlap(dead.where.span, selection)) continue;
    if (++count > kMostDeadAlternativesInMenu) return;
    const ProductionId choice = choice_at(grammar, dead.where);
    if (choice == kNone || !is_editable(context, grammar.production(choice).lhs)) continue;
    offer_removal(context, choice, dead, offers);
    offer_promotion(context, choice, dead, offers);
  }
}

}  // namespace earley::editing
