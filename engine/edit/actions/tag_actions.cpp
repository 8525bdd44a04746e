// The actions that write tags. They leave the grammar alone, so their check is that the tag reads back as it was meant.
#include "engine/edit/actions/tag_actions.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/ambiguity/flaws/acceptance.h"
#include "engine/analysis/expected_tree.h"
#include "engine/analysis/text_parser.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/edit/actions/tag_writer.h"
#include "engine/edit/reread.h"
#include "engine/generate/sentences.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

constexpr Promise::Level kOnlyTags = Promise::Level::OnlyTags;

template <typename ReadsBack>
Change check_tag(const EditContext& context, TextEdit edit, ReadsBack reads_back) {
  const Edits edits{std::move(edit)};
  const Syntax after = reread(context.syntax, edits);
  const Tags tags = read_tags(after);
  const bool is_good =
      same_grammar(context.syntax, after) && tags.diagnostics.size() <= context.language.tags().diagnostics.size();
  return is_good && reads_back(tags) ? Change{edits} : Change::refused("The tag cannot be written in a comment there.");
}

/// A sentence that no text lexes to is written in token names.
NewSample sample_of(const Grammar& grammar, const std::optional<std::string>& text, std::span<const SymbolId> tokens) {
  if (text) return {*text};
  std::vector<std::string> names;
  for (const SymbolId terminal : tokens) names.push_back(grammar.symbol(terminal).name);
  return {joined(names, " "), {"lexer=tokens"}};
}

Change accept_flaw(const EditContext& context, const KnownFlaw& flaw, const NewSample& witness,
                   const std::stop_token& stop) {
  Change change = check_tag(context, tag_above(context, flaw.source, sample_tag(context, witness, "@ambiguous")),
                            [](const Tags&) { return true; });
  if (change.is_refused() || flaws_of_tags(*reload(context.language, change.edits), stop).ids.contains(flaw.id))
    return change;
  return Change::refused("As a tag, this text would not show the flaw.");
}

Change add_sample(const EditContext& context, RuleId rule, const NewSample& sample) {
  return check_tag(context, tag_above(context, rule, sample_tag(context, sample)), [&](const Tags& tags) {
    return std::ranges::any_of(
        tags.samples, [&](const Sample& read) { return read.tag.touched == rule && read.text.text() == sample.text; });
  });
}

std::string name_in_option(const EditContext& context, SymbolId rule) {
  const std::string& name = context.language.grammar().symbol(rule).name;
  return name.find(' ') == std::string::npos ? name : context.style.reference(name);
}

Change cover(const EditContext& context, const UncoveredAlternative& unused, const std::stop_token& stop) {
  const Grammar& grammar = context.language.grammar();
  // A template cannot start a sample.
  const bool is_template = !context.syntax.rules[unused.rule].parameters.empty();
  const SymbolId start = is_template ? grammar.start : grammar.production(unused.production).lhs;
  const std::optional<Sentence> sentence = sentence_covering(context.language, unused.rule, unused.alternative, start);
  if (!sentence) return Change::refused("No sentence was found that uses this alternative.");

  NewSample sample = sample_of(grammar, sentence->text, sentence->terminals);
  if (is_template) sample.options.push_back("from=" + name_in_option(context, start));
  TextParser parser(context.language);
  const std::optional<LexerKind> lexer = sentence->text ? std::nullopt : std::optional(kTokenNames);
  const Parse parse = parser.parse(sample.text, {start, lexer, {kMaxSampleSteps, stop}});
  if (!parse.accepted()) return Change::refused("No text was found that uses this alternative.");
  if (const Count count = count_trees(parse.forest); count.clamped > 1)
    sample.options.push_back("parses=" + count.text);
  return add_sample(context, unused.rule, sample);
}

void offer_acceptance(const EditContext& context, const SampleResult& result, Offers& offers) {
  const Sample& sample = *result.sample;
  const auto offer = [&](std::string title, TextEdit edit) {
    if (std::ranges::count(offers, title, &Offer::title) > 0) return;
    offers.push_back(
        {std::move(title), Offer::Kind::Fix, sample.tag.whole, "rejected-sample", ready({std::move(edit)})});
  };
  if (result.offered_rule != kNone) {
    const std::string rule = name_in_option(context, result.offered_rule);
    offer(fmt::format("Parse this sample from `{}`", excerpt(rule)),
          set_option(context.file.text(), sample.tag, "from", rule));
  }
  if (result.offered_lexer) {
    const std::string lexer(result.offered_lexer->name);
    offer(fmt::format("Use the `{}` lexer", lexer), sample.lexer
                                                        ? set_option(context.file.text(), sample.tag, "lexer", lexer)
                                                        : set_lexer_tag(context, *result.offered_lexer));
  }
}

void offer_count(const EditContext& context, const SampleResult& result, Offers& offers) {
  const Sample& sample = *result.sample;
  const bool is_ambiguous = std::ranges::count(result.diagnostics, "ambiguous-sample", &Diagnostic::code) > 0;
  if (!is_ambiguous || !sample.files.empty() || !result.obstacle.empty()) return;
  const std::string count =
      result.count.clamped == UINT64_MAX && !result.count.is_infinite() ? "any" : result.count.text;
  offers.push_back({"Expect this sample to have `parses=" + count + "`",
                    Offer::Kind::Fix,
                    sample.tag.whole,
                    "ambiguous-sample",
                    ready({set_option(context.file.text(), sample.tag, "parses", count)}),
                    {kOnlyTags}});
}

void offer_tree(const EditContext& context, const SampleResult& result, Offers& offers) {
  const Sample& sample = *result.sample;
  if (!sample.files.empty() || !result.parse.accepted() || result.count.clamped != 1) return;
  const auto make = [&context, &result](const std::stop_token&) {
    return record_tree(context, result, Trees(result.parse.forest).at(0));
  };
  if (!sample.tree) {
    offers.push_back(
        {"Record this sample's tree as its @tree", Offer::Kind::Sample, sample.tag.whole, "", make, {kOnlyTags}, true});
  } else if (std::ranges::count(result.diagnostics, "tree-mismatch", &Diagnostic::code) > 0) {
    const Span both{sample.tag.whole.begin, sample.tree->tag.whole.end};
    offers.push_back(
        {"Replace the @tree by the present tree", Offer::Kind::Fix, both, "tree-mismatch", make, {kOnlyTags}});
  }
}

}  // namespace

Change record_tree(const EditContext& context, const SampleResult& result, const Tree& chosen) {
  const BracketTree tree = bracket_tree_of(context.language.grammar(), chosen, words_in(result.text));
  const std::string text = write_bracket_tree(tree);
  const Sample& sample = *result.sample;
  const size_t position = &sample - context.language.tags().samples.data();
  return check_tag(context,
                   sample.tree ? TextEdit::replace(sample.tree->tag.whole, "@tree " + text)
                               : tag_below(context, sample.tag, "@tree " + text),
                   [&](const Tags& tags) {
                     const Sample* read = position < tags.samples.size() ? &tags.samples[position] : nullptr;
                     return read != nullptr && read->text.text() == sample.text.text() && read->tree &&
                            write_bracket_tree(read->tree->tree) == text;
                   });
}

void offer_sample_actions(const EditContext& context, Span selection, Offers& offers) {
  const Sample* chosen = nullptr;
  for (const SampleResult& result : context.known.samples) {
    const Sample& sample = *result.sample;
    const Span span{context.file.line_at(sample.tag.whole.begin).begin,
                    (sample.tree ? sample.tree->tag : sample.tag).whole.end};
    if (!overlap(span, selection) || (chosen != nullptr && chosen != &sample)) continue;
    chosen = &sample;
    offer_acceptance(context, result, offers);
    offer_count(context, result, offers);
    offer_tree(context, result, offers);
  }
}

void offer_covering_sample(const EditContext& context, Span selection, Offers& offers) {
  const std::vector<UncoveredAlternative>& all = context.known.coverage.uncovered;
  const auto unused =
      std::ranges::find_if(all, [&](const auto& one) { return one.where.span.touches(selection.begin); });
  if (unused == all.end() || context.syntax.rules[unused->rule].damaged) return;
  if (context.syntax.rules[unused->rule].where().file != kMainFile) return;
  const Grammar& grammar = context.language.grammar();
  if (context.language.facts().shortest().length(grammar.rhs(unused->production)) == ShortestSentences::kUnproductive)
    return;
  offers.push_back({"Write a sample for this alternative",
                    Offer::Kind::Sample,
                    unused->where.span,
                    "uncovered-alternative",
                    [&context, unused](const std::stop_token& stop) { return cover(context, *unused, stop); },
                    {kOnlyTags},
                    true});
}

void offer_flaw_tags(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  const auto offer = [&](const std::string& title, auto make) {
    offers.push_back({.title = title,
                      .subject = flaw.name,
                      .code = "ambiguous-rule",
                      .draft = make,
                      .promise = {kOnlyTags},
                      .flaw = &flaw});
  };
  // A template cannot start a text.
  const bool is_template = !context.syntax.rules[flaw.source].parameters.empty();
  const Witness& witness = is_template && flaw.sentence ? *flaw.sentence : flaw.witness;
  NewSample sample = sample_of(context.language.grammar(), witness.text, witness.tokens);
  const std::string shown = quoted_excerpt(sample.text.empty() ? "ε" : sample.text);
  const bool is_kept = std::ranges::any_of(context.language.tags().samples, [&](const Sample& old) {
    return old.tag.touched == flaw.source && old.text.text() == sample.text;
  });
  if (!is_kept && !is_template) {
    offer(fmt::format("Keep {} as a sample", shown),
          [&context, &flaw, sample](const std::stop_token&) { return add_sample(context, flaw.source, sample); });
  }
  sample.options.insert(sample.options.begin(), "only");
  if (is_template) sample.options.push_back("from=" + name_in_option(context, witness.rule));
  offer("Mark the ambiguity as intended: " + shown,
        [&context, &flaw, sample](const std::stop_token& stop) { return accept_flaw(context, flaw, sample, stop); });
}

}  // namespace earley::editing
