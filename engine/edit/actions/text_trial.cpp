#include "engine/edit/actions/text_trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/frontend/wording.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::editing {

namespace {

/// For counting, running the tool's parser and building trees.
constexpr uint64_t kStepsPerTriedText = 500;
constexpr uint64_t kStepsPerTriedPacking = 60;

/// From a rule that does not end the text, a parser with no tables searches far, and charges no budget.
constexpr size_t kMostRunsFromInnerRules = 24;

bool is_layout(char byte) { return is_space(byte) || std::string_view("()[]").find(byte) != std::string_view::npos; }

}  // namespace

std::string quoted_text(std::string_view text) { return quoted_excerpt(text.empty() ? "ε" : text); }

std::string TextTrial::objection(const CommonSentence& sentence, StepBudget& budget) {
  const LexerKind lexer = sentence.is_token_names ? kTokenNames : languages_[0]->lexer_kind();
  const auto parse = [&](size_t side) {
    Parse done = parsers_[side].parse(
        sentence.text,
        {sentence.starts[side], lexer, {.step_limit = kMaxSampleSteps, .stop = stop_, .explain_rejection = false}});
    budget.spend(kStepsPerTriedText + done.steps + done.forest.packings.size() * kStepsPerTriedPacking);
    return done;
  };
  const Parse before = parse(0);
  const Parse after = parse(1);
  return objection(sentence.text, lexer, sentence.starts, {&before, &after}, budget);
}

std::string TextTrial::objection(std::string_view text, LexerKind lexer, const std::array<SymbolId, 2>& starts,
                                 const std::array<const Parse*, 2>& parses, StepBudget& budget) {
  const auto [before, after] = parses;
  if (before->accepted() && after->outcome == Parse::Outcome::Rejected)
    return fmt::format("{} would no longer be accepted.", quoted_text(text));
  if (after->accepted() && before->outcome == Parse::Outcome::Rejected)
    return fmt::format("{} would become a sentence.", quoted_text(text));
  if (!before->accepted() || !after->accepted()) return "";

  const bool keeps_trees = promise_.level == Promise::Level::KeepsTrees;
  const Count old_count = count_trees(before->forest, stop_);
  const Count new_count = count_trees(after->forest, stop_);
  if (keeps_trees ? new_count.text != old_count.text : new_count.clamped > old_count.clamped) {
    return fmt::format("{} would go from {} to {}.", quoted_text(text), describe_count(old_count),
                       describe_count(new_count));
  }
  const bool keeps_all_readings =
      new_count.clamped == old_count.clamped && old_count.clamped > 1 && old_count.clamped != UINT64_MAX;
  if (promise_.fixes != nullptr && keeps_all_readings && shows_flaw(before->forest, starts[0], budget))
    return fmt::format("{} would still show the flaw.", quoted_text(text));

  const ToolTexts texts{
      {{text, starts[0], lexer, before->forest, stop_}, {text, starts[1], lexer, after->forest, stop_}}};
  const Answer was_taken = can_afford_run(starts[0]) ? languages_[0]->tool().run(texts[0]).accepts : Answer::Unknown;
  if (was_taken == Answer::Yes && languages_[1]->tool().run(texts[1]).accepts == Answer::No) {
    return fmt::format("The parser that {} makes would no longer accept {}.", languages_[1]->tool().name(),
                       quoted_text(text));
  }
  if (promise_.level < Promise::Level::KeepsChoices) return "";
  return objection_to_trees(texts, {old_count.clamped > 1, new_count.clamped > 1}, was_taken != Answer::No, budget);
}

bool TextTrial::can_afford_run(SymbolId start) {
  const Language& language = *languages_[0];
  return lr_method_of(language.tool().parser()) || std::ranges::count(language.grammar().entries, start) > 0 ||
         ++runs_from_inner_rules_ <= kMostRunsFromInnerRules;
}

bool TextTrial::shows_flaw(const Forest& forest, SymbolId start, StepBudget& budget) {
  if (!spotter_) spotter_.emplace(*languages_[0], promise_.fixes->id);
  return spotter_->sees_it_in({start, terminals_of(forest)}, budget);
}

std::string TextTrial::objection_to_trees(const ToolTexts& texts, const std::array<bool, 2>& is_ambiguous,
                                          bool is_built, StepBudget& budget) const {
  const Tool& tool = languages_[0]->tool();
  const std::string text = quoted_text(texts[0].text);
  if (is_ambiguous[0] && !(is_built && tool.picks_a_reading())) return "";
  const auto tree_of = [&](size_t side) -> std::optional<Tree> {
    if (!is_ambiguous[side]) return Trees(texts[side].forest).at(0);
    std::optional<ToolReading> reading =
        languages_[side]->tool().reading(texts[side].forest, texts[side].lexer, budget);
    return reading ? std::optional(std::move(reading->tree)) : std::nullopt;
  };
  const std::optional<Tree> before = tree_of(0);
  const std::optional<Tree> after = tree_of(1);
  if (!before || !after) {
    // The search ends here, and this text was not tried.
    if (budget.exhausted()) return "";
    // A fix is there to take readings away, so it cannot wait for the ambiguity to be fixed.
    if (promise_.level == Promise::Level::KeepsChoices) return "";
    if (!forks_in_changed_rule(0, texts[0].forest) && !forks_in_changed_rule(1, texts[1].forest)) return "";
    return fmt::format("{} has several parses, and {} might take another one. Fix that ambiguity first.", text,
                       tool.name());
  }
  if (outline_of(0, *before) != outline_of(1, *after)) {
    return is_ambiguous[0] ? fmt::format("{} has several parses, and {} would take another one.", text, tool.name())
                           : fmt::format("{} would be grouped differently.", text);
  }
  if (!is_built) return "";
  // A token must not pass for the tree's layout.
  std::string plain(texts[0].text);
  std::ranges::replace_if(plain, is_layout, '.');
  const auto print = [&](size_t side) {
    return languages_[side]->tool().printed_tree(
        {plain, texts[side].start, texts[side].lexer, texts[side].forest, stop_});
  };
  const std::optional<std::string> was_printed = print(0);
  const std::optional<std::string> is_printed = print(1);
  if (!was_printed || !is_printed || words_of(*was_printed) == words_of(*is_printed)) return "";
  return fmt::format("The tree that {} builds for {} would change.", tool.name(), text);
}

bool TextTrial::is_reshaped(std::string_view rule) const {
  return std::ranges::find(promise_.reshapes, rule) != promise_.reshapes.end();
}

std::vector<std::pair<std::string_view, Span>> TextTrial::outline_of(size_t side, const Tree& tree) const {
  std::vector<std::pair<std::string_view, Span>> outline;
  for (const TreeNode& node : tree.nodes) {
    const Symbol& symbol = languages_[side]->grammar().symbol(node.symbol);
    if (node.is_token() || (!symbol.is_helper() && !is_reshaped(symbol.name)))
      outline.emplace_back(symbol.name, node.span);
  }
  return outline;
}

std::vector<std::string> TextTrial::words_of(std::string_view printed) const {
  std::vector<std::string> words(1);
  for (const char byte : printed) {
    if (!is_layout(byte)) {
      words.back() += byte;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  std::erase_if(words, [&](const std::string& word) { return word.empty() || is_reshaped(word); });
  return words;
}

bool TextTrial::forks_in_changed_rule(size_t side, const Forest& forest) const {
  const std::string& changed = languages_[0]->syntax().rules[promise_.rule].name;
  return std::ranges::any_of(bottom_up(forest).nodes, [&](NodeId node) {
    if (!forest.forks(node)) return false;
    const RuleId rule = forest.grammar->symbol(forest.symbol(node)).rule;
    if (rule == kNone) return false;
    const std::string& name = languages_[side]->syntax().rules[rule].name;
    return name == changed || is_reshaped(name);
  });
}

}  // namespace earley::editing
