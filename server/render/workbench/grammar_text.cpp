#include "server/render/workbench/grammar_text.h"

#include <fmt/format.h>

#include <array>

#include "engine/analysis/assumptions.h"
#include "engine/analysis/expected_tree.h"
#include "engine/frontend/wording.h"
#include "engine/grammar/weights.h"
#include "engine/text/display.h"
#include "engine/workbench/bnf_writer.h"
#include "server/render/workbench/tree_excerpts.h"

namespace earley::inline render {
namespace {

struct StepWording {
  std::string_view name;
  std::string_view effect;
};

/// In the order of NormalStep.
constexpr StepWording kStepWordings[] = {
    {"plain", "with no groups, repetitions or useless rules"},
    {"eof", "with no EOF"},
    {"start", "the start symbol is on no right side"},
    {"terminals", "each terminal stands alone"},
    {"binarise", "no right side is longer than two"},
    {"empty", "only the start symbol can be empty"},
    {"units", "no right side is a single rule"},
};

std::string normal_form_preamble(const Language& language, SymbolId start, const Grammar& grammar,
                                 const BnfTerminals& terminals) {
  const Syntax& syntax = language.syntax();
  const LexerKind lexer = language.lexer_kind();
  std::vector<std::string> lost;
  if (has_weights(syntax)) lost.emplace_back("weights");
  if (language.parsing_grammar(start)->has_precedence) lost.emplace_back("precedence");
  if (language.grammar().terminals_are_characters) {
    lost.emplace_back("that blanks between characters are never skipped");
  } else if (language.notation().has_own_tool && !lexer.reads_names) {
    lost.push_back(fmt::format("how the {} lexer chooses tokens and what it skips", lexer.name));
  }
  if (inexact_production(language.grammar(), start) != kNone) lost.emplace_back("predicates and differences");

  std::vector<std::string> placeholders;
  const Graph uses = uses_of_symbols(grammar);
  for (const SymbolId id : grammar.terminals()) {
    if (terminals.is_placeholder[id] && !uses[id].empty()) placeholders.push_back(excerpt(grammar.symbol(id).name));
  }
  std::string text = lexer.reads_words ? fmt::format("# @lexer {}\n", lexer.reads_names ? "words" : lexer.name) : "";
  if (!lost.empty()) text += fmt::format("# Not carried over: {}.\n", fmt::join(lost, "; "));
  if (!placeholders.empty())
    text += fmt::format("# Matched by name, for want of a regex: {}.\n", listed(placeholders, "and"));
  return text;
}

std::string rules_text(const Grammar& grammar, const BnfTerminals& terminals) {
  // Every grammar needs a rule, and this one derives no sentence either.
  return grammar.production_count() > 0 ? write_bnf(grammar, terminals.texts)
                                        : "# There is no sentence.\nS -> A A\nA -> A A\n";
}

/// A tree of more characters is cut down.
constexpr size_t kLongestWholeTree = 160;

std::array<BracketTree, 2> compared_brackets(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  const Grammar& owner = files[static_cast<size_t>(difference.side)].language.grammar();
  const WordOf word_of = [&](const TreeNode& token) -> std::string_view {
    if (token.symbol == kEndOfInput) return "";
    if (difference.readings_span_text) return token.span.in(*difference.witness.text);
    return owner.symbol(difference.witness.terminals[token.span.begin]).name;
  };
  std::array<BracketTree, 2> trees;
  for (const size_t side : {0, 1}) {
    const Tree& tree = difference.readings[side].tree;
    if (!tree.nodes.empty()) trees[side] = bracket_tree_of(files[side].language.grammar(), tree, word_of);
  }
  return trees;
}

/// On a line of its own.
std::string witness_line(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  const Sentence& witness = difference.witness;
  if (!difference.file.empty()) {
    const Position place = place_of_difference(files, difference);
    return fmt::format("  the file {}:{}:{}\n", printable(difference.file), place.line + 1, place.column + 1);
  }
  std::string text = witness.terminals.empty() && witness.text.value_or("").empty()
                         ? "the empty sentence"
                         : printable(witness.text.value_or(""));
  if (text.empty()) {
    const Grammar& grammar = files[static_cast<size_t>(difference.side)].language.grammar();
    for (const SymbolId terminal : witness.terminals) text += printable(grammar.symbol(terminal).name) + " ";
    text += "   (as tokens: no text lexes to them)";
  }
  if (!difference.rule.empty()) text += fmt::format("    (from {})", quoted_excerpt(difference.rule));
  return fmt::format("  {}\n", text);
}

std::string search_extent_text(const Comparison& comparison) {
  const std::string all = comparison.exhausted_below < 2 ? ""
                          : comparison.exhausted_below > comparison.longest_tried
                              ? fmt::format(": every one of up to {}", counted(comparison.exhausted_below - 1, "token"))
                              : fmt::format(": every one of up to {}, and others of up to {}",
                                            counted(comparison.exhausted_below - 1, "token"), comparison.longest_tried);
  return fmt::format("The search tried {}{}.\n", counted(comparison.sentences_tried, "sentence"), all);
}

std::string agreement_text(const Comparison& comparison) {
  if (comparison.is_equivalent) return fmt::format("Proved to accept the same sentences: {}.\n", comparison.proof);
  if (comparison.proof.empty()) {
    return "No sentence was found that only one accepts, which does not prove that there is none.\n" +
           search_extent_text(comparison);
  }
  return fmt::format(
      "The start symbols have the same token sequences: {}.\n{} No text was found that only one accepts, which does "
      "not prove that there is none.\n",
      comparison.proof, comparison.gap_in_proof);
}

/// For a file, why the other rejects it. For a lost sentence, what it meant.
std::string only_one_detail(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  if (difference.stop) {
    return fmt::format("    {} stops there: {}\n", printable(files[1 - static_cast<size_t>(difference.side)].name),
                       difference.stop->reason);
  }
  const BracketTree tree = compared_brackets(files, difference)[0];
  if (tree.nodes.empty()) return "";
  const std::string whole = write_bracket_tree(tree);
  return fmt::format("    read as {}\n",
                     whole.size() > kLongestWholeTree ? write_bracket_tree(without_chains(tree)) : whole);
}

std::string only_one_text(const std::array<ComparedFile, 2>& files, const Comparison& comparison, Side side) {
  const std::vector<Difference>& list = side == Side::Old ? comparison.lost : comparison.gained;
  if (list.empty()) return "";
  std::string text = fmt::format("Only {} accepts:\n", printable(files[static_cast<size_t>(side)].name));
  for (const Difference& difference : list)
    text += witness_line(files, difference) + only_one_detail(files, difference);
  if (list.front().outcome == Difference::Outcome::TextDiffers)
    return text + "Both have its tokens in this order: the lexers differ.\n";
  if (side != comparison.side || !comparison.rule.empty() || !comparison.file.empty()) return text;
  const bool is_shortest = comparison.witness.terminals.size() <= comparison.exhausted_below;
  return text + (is_shortest ? "No shorter sentence tells them apart.\n" : search_extent_text(comparison));
}

std::string other_trees_text(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  const std::string_view headline = difference.outcome == Difference::Outcome::LabelsDiffer
                                        ? "Only the names in the trees differ, as for"
                                    : difference.choices_differ ? "Another reading is chosen for"
                                                                : "The trees differ for";
  std::string text = fmt::format("{}:\n{}", headline, witness_line(files, difference));
  const std::array<BracketTree, 2> brackets = compared_brackets(files, difference);
  std::array trees{write_bracket_tree(brackets[0]), write_bracket_tree(brackets[1])};
  if (std::max(trees[0].size(), trees[1].size()) > kLongestWholeTree) trees = differing_parts(brackets).texts;
  for (const size_t side : {0, 1}) {
    const Count& count = difference.readings[side].count;
    std::string which;
    if (difference.choices_differ) {
      which = fmt::format(", and {} takes", files[side].language.tool().name());
    } else if (count.clamped > 1) {
      which = !difference.readings[side].is_own ? ", such as"
              : side == 0                       ? ", and this one is lost"
                                                : ", and this one is new";
    }
    text += fmt::format("{} has {}{}:\n  {}\n", printable(files[side].name), describe_count(count), which, trees[side]);
  }
  return text;
}

}  // namespace

std::string_view name_of(NormalStep step) { return kStepWordings[static_cast<size_t>(step)].name; }

std::span<const NormalStage> writable_stages(const NormalForm& form) {
  const std::span<const NormalStage> stages = form.stages();
  return stages.subspan(stages.size() > 1 && stages[1].step == NormalStep::EndOfInput ? 1 : 0);
}

std::string normal_form_text(const Language& language, const NormalForm& form, const NormalStage& stage) {
  const BnfTerminals terminals = bnf_terminals(language);
  return normal_form_preamble(language, form.written_start(), stage.grammar, terminals) +
         rules_text(stage.grammar, terminals);
}

std::string normal_steps_text(const Language& language, const NormalForm& form) {
  const BnfTerminals terminals = bnf_terminals(language);
  std::string text = normal_form_preamble(language, form.written_start(), form.grammar(), terminals);
  std::string before;
  for (const NormalStage& stage : writable_stages(form)) {
    std::string rules = rules_text(stage.grammar, terminals);
    const StepWording& wording = kStepWordings[static_cast<size_t>(stage.step)];
    text += fmt::format("{}# {}: {}{}", text.empty() ? "" : "\n", wording.name, wording.effect,
                        rules == before ? " (no change)\n" : "\n" + rules);
    before = std::move(rules);
  }
  return text;
}

std::string normal_form_limit() { return fmt::format("The normal form has more than {} symbols.", kMaxNormalFormSize); }

std::array<std::string, 2> compared_trees(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  const std::array<BracketTree, 2> trees = compared_brackets(files, difference);
  return {write_bracket_tree(trees[0]), write_bracket_tree(trees[1])};
}

Position place_of_difference(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  const uint32_t offset =
      difference.stop ? difference.stop->offset : differing_parts(compared_brackets(files, difference)).where.begin;
  return SourceFile("", difference.witness.text.value_or("")).position_of(offset, ColumnUnit::Character);
}

std::string comparison_text(const std::array<ComparedFile, 2>& files, const Comparison& comparison) {
  std::string text = only_one_text(files, comparison, comparison.side) +
                     only_one_text(files, comparison, comparison.side == Side::Old ? Side::New : Side::Old);
  for (const Difference& difference : comparison.regrouped) text += other_trees_text(files, difference);
  if (comparison.outcome == Difference::Outcome::LabelsDiffer) text += other_trees_text(files, comparison);
  if (!comparison.languages_differ()) text += agreement_text(comparison);
  if (comparison.files_rejected > 0)
    text += fmt::format("Both reject {} of the corpus.\n", counted(comparison.files_rejected, "file"));
  if (comparison.files_over_limit > 0)
    text +=
        fmt::format("Parsing went over its limit on {} of the corpus.\n", counted(comparison.files_over_limit, "file"));
  for (const size_t side : {0, 1}) {
    const std::string& assumptions = comparison.assumptions.at(side);
    if (!assumptions.empty()) text += fmt::format("{}: {}\n", printable(files.at(side).name), assumptions);
  }
  return text;
}

}  // namespace earley::inline render
