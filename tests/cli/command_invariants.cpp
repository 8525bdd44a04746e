#include "tests/cli/command_invariants.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <random>
#include <stdexcept>

#include "engine/edit/actions/offer.h"
#include "engine/edit/format.h"
#include "engine/edit/rename.h"
#include "engine/edit/reread.h"
#include "engine/grammar/random_sentences.h"
#include "engine/text/words.h"
#include "server/render/workbench/chart_text.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::fuzzing {

namespace {

using namespace editing;

constexpr uint64_t kCompareSteps = 300'000;
constexpr double kVerdictBudget = 0.005;
constexpr size_t kMostShortTexts = 150;
constexpr size_t kMostRulesTried = 6;
constexpr size_t kEditsPerGrammar = 3;

void insist(bool holds, const std::string& invariant) {
  if (!holds) throw std::logic_error("It does not hold that " + invariant);
}

/// Null where the command line would not go on.
std::unique_ptr<Language> load_sound(const std::string& path, std::string_view text) {
  auto language = std::make_unique<Language>(std::make_shared<SourceFile>(path, std::string(text)));
  const bool has_error =
      std::ranges::count(language->reading_diagnostics(), Severity::Error, &Diagnostic::severity) > 0;
  return has_error || language->grammar().start == kNone ? nullptr : std::move(language);
}

template <typename Things>
const auto& any_of(const Things& things, std::mt19937_64& random) {
  return things[random_below(random, things.size())];
}

/// With one word dropped, doubled or replaced by another, or with one line dropped.
std::string after_one_edit(const SourceFile& file, std::mt19937_64& random) {
  const std::string_view text = file.text();
  const std::vector<Span> words = blank_separated(text, {0, static_cast<uint32_t>(text.size())});
  const Span word = any_of(words, random);
  switch (random_below(random, 4)) {
    case 0: return apply_edits(text, {TextEdit::remove(word)});
    case 1: return apply_edits(text, {TextEdit::insert(word.end, " " + std::string(any_of(words, random).in(text)))});
    case 2: return apply_edits(text, {TextEdit::replace(word, std::string(any_of(words, random).in(text)))});
    default: return apply_edits(text, {TextEdit::remove(file.line(file.line_of(word.begin)))});
  }
}

/// The shortest sequences of a grammar's terminals as text, whether they are sentences or not.
std::vector<std::string> short_texts(const Language& language) {
  std::vector<std::vector<SymbolId>> sequences(1);
  std::vector<std::string> texts;
  for (size_t next = 0; next < sequences.size() && next < kMostShortTexts; ++next) {
    if (auto text = language.lexer().spell(sequences[next], language.grammar().start, 0))
      texts.push_back(std::move(*text));
    for (SymbolId id = kEndOfInput + 1; id < language.grammar().terminal_count() && sequences.size() < kMostShortTexts;
         ++id) {
      sequences.push_back(sequences[next]);
      sequences.back().push_back(id);
    }
  }
  return texts;
}

/// Counts the parses of texts, from a rule that is known by its name.
class ParseCounter {
 public:
  explicit ParseCounter(const Language& language) : language_(language), parser_(language) {}

  /// "0" for a rejection, and "unknown" past a limit. With no rule, from the start symbol.
  std::string operator()(std::string_view text, std::string_view rule = {}) {
    const SymbolId start = rule.empty() ? SymbolId(kNone) : language_.grammar().find_rule(rule);
    const Parse parse =
        parser_.parse(text, {.start = start, .parse = {.step_limit = kCompareSteps, .explain_rejection = false}});
    return parse.accepted()                            ? count_trees(parse.forest).text
           : parse.outcome == Parse::Outcome::Rejected ? "0"
                                                       : "unknown";
  }

 private:
  const Language& language_;
  TextParser parser_;
};

bool agree_on_acceptance(const std::string& one, const std::string& other) {
  return one == "unknown" || other == "unknown" || (one == "0") == (other == "0");
}

void check_sentence(const Language& language, const std::optional<NormalForm>& form, const std::string& text) {
  const Grammar& grammar = language.grammar();
  insist(ParseCounter(language)(text) != "0", "a generated sentence parses: " + text);
  for (const CompleterKind completer : {CompleterKind::Plain, CompleterKind::Leo}) {
    const TextbookChart chart =
        make_chart(grammar, grammar.start, language.lexer().read(text, grammar.start, {}), completer);
    if (chart.outcome == Parse::Outcome::OverLimit) continue;
    insist(!ChartWriter(language, chart, text).listing().text.empty(), "a chart can be printed");
    insist(chart.outcome == Parse::Outcome::Accepted, "the chart accepts a sentence: " + text);
  }
  const CkyWords cut = cky_words(language, text, grammar.start);
  const std::optional<CkyTable> table = form && !cut.error ? CkyTable::fill(form->grammar(), cut.words) : std::nullopt;
  if (!table) return;
  insist(table->accepted() && cky_text(*table, cut.words, text).empty() == cut.words.empty(),
         "the normal form accepts a sentence: " + text);
  const std::optional<Tree> tree = form->original_tree(Trees(table->forest()).at(0));
  insist(!tree || tree->nodes.front().symbol == grammar.start,
         "a tree of the normal form leads back to the start symbol");
}

void check_verdicts(const Language& language) {
  const Verdicts verdicts = decide(language, {.budget = kVerdictBudget});
  TextParser parser(language);
  for (const RuleVerdict& verdict : verdicts.rules) {
    if (!verdict.witness) continue;
    const Parse parse = parser.parse_tokens(verdict.witness->tokens, {.start = verdict.witness->rule});
    insist(parse.accepted() && count_trees(parse.forest).clamped > 1, "a witness has two parses");
  }
  if (verdicts.grammar.verdict != Verdict::Unambiguous || !verdicts.token_ambiguities.empty()) return;
  ParseCounter count(language);
  for (const std::string& text : short_texts(language)) {
    const std::string parses = count(text);
    insist(parses == "0" || parses == "1" || parses == "unknown", "an unambiguous grammar has one parse of: " + text);
  }
}

void check_formatting(const Language& language) {
  const Change change = format(language.syntax());
  if (change.is_refused()) return;
  const Syntax after = reread(language.syntax(), change.edits);
  insist(same_grammar(language.syntax(), after) && format(after).edits.empty(), "formatting twice is formatting once");
}

void check_result(const Language& before, const Edits& edits, Promise::Level level, const std::string& title) {
  const std::unique_ptr<Language> after = reload(before, edits);
  const std::string result = "` after " + title + ":\n" + std::string(after->file().text());
  insist(count_errors(after->syntax()) == 0, "there is no `syntax error" + result);
  insist(before.tool().build({}).builds == Answer::No || after->tool().build({}).builds != Answer::No,
         "the tool says `builds" + result);
  if (level < Promise::Level::KeepsSentences) return;
  ParseCounter old_count(before);
  ParseCounter new_count(*after);
  const std::vector<std::string> texts = short_texts(before);
  std::vector<SymbolId> rules = before.grammar().rules();
  rules.resize(std::min(rules.size(), kMostRulesTried));
  for (const SymbolId symbol : rules) {
    const std::string& rule = before.grammar().symbol(symbol).name;
    if (after->grammar().find_rule(rule) == kNone) continue;
    for (const std::string& text : texts) {
      const std::string was = old_count(text, rule);
      const std::string is = new_count(text, rule);
      const bool is_known = was != "unknown" && is != "unknown";
      insist(level == Promise::Level::KeepsTrees && is_known ? was == is : agree_on_acceptance(was, is),
             fmt::format("{} keeps the parses of `{}{}", rule, text, result));
    }
  }
}

/// Those at each name, and for each run of items that starts an alternative.
Offers all_offers(const EditContext& context) {
  Offers offers;
  const auto add = [&](Span selection) {
    std::ranges::move(offers_at(context, selection), std::back_inserter(offers));
  };
  for (const Occurrence& name : context.index.within({kMainFile, {0, kNone}}))
    add({name.where.span.begin, name.where.span.begin});
  for (const WrittenRule& rule : context.file.rules()) {
    for (const WrittenAlternative& written : rule.alternatives) {
      const std::vector<Expression>& items = context.file.alternative(rule, written).items;
      for (const Expression& last : items) add({items.front().where.span.begin, last.where.span.end});
    }
  }
  return offers;
}

}  // namespace

void check_comparison(const std::string& path, std::string_view text, uint64_t seed) {
  std::mt19937_64 random(seed);
  const std::unique_ptr<Language> before = load_sound(path, text);
  const std::unique_ptr<Language> after = before ? load_sound(path, after_one_edit(before->file(), random)) : nullptr;
  if (!after) return;
  const Comparison found = compare_languages(*before, *after, {.steps = kCompareSteps});
  const std::string report =
      comparison_text({{{*before, "old"}, {*after, "new"}}}, found) + std::string(after->file().text());

  std::array counts{ParseCounter(*before), ParseCounter(*after)};
  for (const auto list : {&Comparison::gained, &Comparison::lost, &Comparison::regrouped}) {
    for (const Difference& difference : found.*list) {
      if (!difference.witness.text) continue;
      const auto own = static_cast<size_t>(difference.side);
      insist(counts[own](*difference.witness.text, difference.rule) != "0", "a witness is a sentence:\n" + report);
      if (!difference.languages_differ()) continue;
      insist(agree_on_acceptance(counts[1 - own](*difference.witness.text, difference.rule), "0"),
             "only one accepts a witness:\n" + report);
    }
  }
  if (!found.is_equivalent) return;
  for (const Language* const language : {before.get(), after.get()}) {
    for (const std::string& each : short_texts(*language)) {
      insist(agree_on_acceptance(counts[0](each), counts[1](each)),
             fmt::format("the proof covers `{}`:\n{}", each, report));
    }
  }
}

void check_commands(const std::string& path, std::string_view text, uint64_t seed) {
  const std::unique_ptr<Language> language = load_sound(path, text);
  if (!language) return;
  const std::optional<NormalForm> form = NormalForm::of(language->grammar(), language->grammar().start);
  if (form) {
    const std::string written = normal_form_text(*language, *form, form->stages().back());
    insist(load_sound("normal.bnf", written) != nullptr, "the normal form can be read:\n" + written);
  }
  for (const auto generate : {random_sentences, shortest_sentences, covering_sentences}) {
    const Generated generated = generate(*language, {.count = 3, .seed = seed, .longest = 6});
    for (const Sentence& sentence : generated.sentences) check_sentence(*language, form, sentence.text.value());
  }
  check_verdicts(*language);
  check_formatting(*language);
}

size_t check_edits(const std::string& path, std::string_view text, uint64_t seed) {
  const std::unique_ptr<Language> language = load_sound(path, text);
  if (!language) return 0;
  std::mt19937_64 random(seed);
  const NameIndex names(*language);
  const std::vector<SampleResult> samples = run_samples(*language);
  const EditContext context(names, {samples,
                                    coverage_of(*language, samples),
                                    known_flaws(*language, decide(*language, {.budget = kVerdictBudget})),
                                    {},
                                    language->diagnostics()});
  // By kind first, so that the many extractions do not crowd out the rest.
  std::map<Offer::Kind, Offers> by_kind;
  for (Offer& offer : all_offers(context)) by_kind[offer.kind].push_back(std::move(offer));
  size_t done = 0;
  for (size_t round = 0; round < kEditsPerGrammar && !by_kind.empty(); ++round) {
    const auto kind = std::next(by_kind.begin(), random_below(random, by_kind.size()));
    const Offer& offer = any_of(kind->second, random);
    if (const Change change = carry_out(context, offer, {}); !change.is_refused()) {
      check_result(*language, change.edits, offer.promise.level, offer.title);
      ++done;
    }
    by_kind.erase(kind);
  }

  const Occurrence& renamed = any_of(names.occurrences(), random);
  constexpr std::array kNames{"A0", "ZZ", "a0", "zz", "error", "EOF", "_x"};
  const Renaming renaming = rename(names, renamed, any_of(kNames, random));
  Edits edits;
  for (const Reference& place : renaming.places) edits.push_back({place.occurrence->where, renaming.text});
  // Under the `tokens` lexer a new name is a new text.
  const Promise::Level level = language->lexer_kind().reads_names ? Promise::Level::Builds : Promise::Level::KeepsTrees;
  check_result(*language, edits, level, "renaming to " + renaming.text);
  return done;
}

}  // namespace earley::fuzzing
