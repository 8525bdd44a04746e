#include "engine/workbench/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/assumptions.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "engine/workbench/difference_search.h"
#include "engine/workbench/tree_difference.h"

namespace earley::inline workbench {

namespace {

/// What a search costs before its first sentence, for each item of the two grammars. Declared precedence needs LR
/// tables for each rule that starts.
constexpr uint64_t kStartingStepsPerItem = 40;
constexpr uint64_t kStartingStepsPerItemWithTables = 400;
/// Each further rule gets a part of the steps that are left, and no smaller a part than this.
constexpr size_t kSmallestShareOfRule = 8;

/// Whether a line was not read or an import is missing, so that the rules are only a part of the grammar.
bool lacks_a_part(const Language& language) {
  return language.has_errors() || language.has_unread_text() ||
         std::ranges::count(language.syntax().diagnostics, "limit", &Diagnostic::code) > 0;
}

class Comparer {
 public:
  Comparer(const Language& old_language, const Language& new_language, const CompareOptions& options)
      : options_(options),
        budget_(options.steps, options.stop),
        starts_{options.old_start == kNone ? old_language.grammar().start : options.old_start,
                options.new_start == kNone ? new_language.grammar().start : options.new_start},
        pair_(old_language, new_language, starts_, budget_) {}

  Comparison run() && {
    const std::vector<std::string> rules = further_rules();
    budget_.lend(budget_.left() / (rules.empty() ? 1 : 2),
                 [&](StepBudget& share) { result_ = search_differences(pair_, starts_, options_, share); });
    for (size_t index = 0; index < rules.size(); ++index)
      search_from(rules[index], std::min(rules.size() - index, kSmallestShareOfRule));
    for (auto* const list : {&result_.lost, &result_.gained}) {
      for (Difference& difference : *list) parse_for_reading(difference);
    }
    if (!options_.corpus.empty()) try_corpus();
    for (const size_t side : {0, 1}) note_assumptions(side);
    const bool is_one_notation = pair_.languages[0]->syntax().notation == pair_.languages[1]->syntax().notation;
    result_.lexers_may_differ = !pair_.lexers.are_alike || (is_one_notation && pair_.languages[0]->lexer_kind() !=
                                                                                   pair_.languages[1]->lexer_kind());
    if (result_.lexers_may_differ) note_gap("Their lexers may differ.");
    if (result_.languages_differ()) result_.proof.clear();
    result_.is_equivalent = !result_.proof.empty() && result_.gap_in_proof.empty();
    return std::move(result_);
  }

 private:
  const Grammar& grammar(size_t side) const { return pair_.languages[side]->grammar(); }

  std::vector<std::string> further_rules() const {
    std::vector<std::string> names = options_.more_rules;
    if (options_.old_start != kNone || options_.new_start != kNone) return names;
    for (const size_t side : {0, 1}) {
      for (const SymbolId entry : grammar(side).entries) {
        const std::string& name = grammar(side).symbol(entry).name;
        if (entry != starts_[side] && std::ranges::count(names, name) == 0) names.push_back(name);
      }
    }
    return names;
  }

  void note_gap(std::string gap) {
    if (result_.gap_in_proof.empty()) result_.gap_in_proof = std::move(gap);
  }

  void search_from(const std::string& rule, size_t shares) {
    const bool has_tables = grammar(0).declares_precedence() || grammar(1).declares_precedence();
    const uint64_t items = grammar(0).item_count() + grammar(1).item_count();
    const bool has_enough = options_.most_listed == 0 && result_.languages_differ();
    if (has_enough || !budget_.afford(items * (has_tables ? kStartingStepsPerItemWithTables : kStartingStepsPerItem))) {
      return note_gap(fmt::format("No steps were left for the entry {}.", quoted_excerpt(rule)));
    }
    const std::array starts{grammar(0).find_rule(rule), grammar(1).find_rule(rule)};
    if (starts[0] == kNone || starts[1] == kNone)
      return note_gap(fmt::format("Only one has the entry {}.", quoted_excerpt(rule)));
    Comparison found;
    budget_.lend(budget_.left() / shares,
                 [&](StepBudget& share) { found = search_differences(pair_, starts, options_, share); });
    if (found.proof.empty() || !found.gap_in_proof.empty())
      note_gap(fmt::format("That is not proved of the entry {}.", quoted_excerpt(rule)));
    result_.sentences_tried += found.sentences_tried;
    result_.longest_tried = std::max(result_.longest_tried, found.longest_tried);
    found.rule = rule;
    // A sentence of the start symbol says more than a shorter one of another rule.
    if (found.outcome < result_.outcome) static_cast<Difference&>(result_) = static_cast<const Difference&>(found);
    for (const auto list : {&Comparison::gained, &Comparison::lost, &Comparison::regrouped}) {
      for (Difference& difference : found.*list) {
        difference.rule = rule;
        if ((result_.*list).size() < options_.most_listed) (result_.*list).push_back(std::move(difference));
      }
    }
  }

  void parse_for_reading(Difference& difference) const {
    const auto side = static_cast<size_t>(difference.side);
    const TextOptions options{
        .start = difference.rule.empty() ? starts_[side] : grammar(side).find_rule(difference.rule),
        .parse = {.stop = options_.stop, .explain_rejection = false}};
    const Sentence& witness = difference.witness;
    TextParser parser(*pair_.languages[side]);
    const Parse parse =
        witness.text ? parser.parse(*witness.text, options) : parser.parse_tokens(witness.terminals, options);
    difference.readings_span_text = witness.text.has_value();
    if (parse.accepted()) add_reading(difference, parse.forest);
  }

  /// For a sentence that just one accepts: the tree that its tool builds, or else the first.
  void add_reading(Difference& difference, const Forest& forest) const {
    const auto side = static_cast<size_t>(difference.side);
    const Language& language = *pair_.languages[side];
    Count count = count_trees(forest, options_.stop);
    auto chosen = count.clamped > 1 ? language.tool().reading(forest, language.lexer_kind()) : std::nullopt;
    difference.readings[side] = {std::move(count), chosen ? std::move(chosen->tree) : Trees(forest).at(0), true};
  }

  void try_corpus() {
    std::array parsers{TextParser(*pair_.languages[0]), TextParser(*pair_.languages[1])};
    for (const SharedFile& file : options_.corpus) {
      const std::string_view text = without_byte_order_mark(file->text());
      const auto parse = [&](size_t side) {
        return parsers[side].parse(text, {.start = starts_[side], .parse = {.stop = options_.stop}});
      };
      Difference found = difference_between(text, {parse(0), parse(1)});
      if (found.outcome > Difference::Outcome::TreesDiffer) continue;
      found.witness.text = text;
      found.readings_span_text = true;
      found.file = file->path();
      if (found.outcome < result_.outcome) static_cast<Difference&>(result_) = found;
      (!found.languages_differ() ? result_.regrouped
       : found.side == Side::Old ? result_.lost
                                 : result_.gained)
          .push_back(std::move(found));
    }
  }

  Difference difference_between(std::string_view text, const std::array<Parse, 2>& parses) {
    const auto accepted = std::ranges::count(parses, Parse::Outcome::Accepted, &Parse::outcome);
    const auto rejected = std::ranges::count(parses, Parse::Outcome::Rejected, &Parse::outcome);
    if (accepted == 0 || accepted + rejected < 2) {
      ++(rejected == 2 ? result_.files_rejected : result_.files_over_limit);
      return {};
    }
    StepBudget unlimited(UINT64_MAX, options_.stop);
    Difference found =
        accepted == 2 ? compare_trees(pair_.languages, {&parses[0].forest, &parses[1].forest}, unlimited)
                      : Difference{Difference::Outcome::SentenceDiffers, parses[0].accepted() ? Side::Old : Side::New};
    const auto side = static_cast<size_t>(found.side);
    found.witness.terminals = terminals_of(parses[side].forest);
    if (accepted == 2) return found;
    add_reading(found, parses[side].forest);
    const Rejection& rejection = parses[1 - side].rejection;
    found.stop = {rejection.span.begin, describe_rejection(grammar(1 - side), text, rejection)};
    return found;
  }

  void note_assumptions(size_t side) {
    const Language& language = *pair_.languages[side];
    result_.assumptions[side] = assumptions_about(language, starts_[side]);
    if (pair_.has_texts && !language.lexer().caveat().empty()) note_gap("Their lexers may differ.");
    if (!lacks_a_part(language)) return;
    result_.proof.clear();
    if (result_.assumptions[side].empty())
      result_.assumptions[side] = "The result leaves out a part that could not be read.";
  }

  const CompareOptions& options_;
  StepBudget budget_;
  std::array<SymbolId, 2> starts_;
  GrammarPair pair_;
  Comparison result_;
};

}  // namespace

Comparison compare_languages(const Language& old_language, const Language& new_language,
                             const CompareOptions& options) {
  return Comparer(old_language, new_language, options).run();
}

}  // namespace earley::inline workbench
