#include "engine/ambiguity/conflicts/conflicts.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/ambiguity/conflicts/evidence.h"
#include "engine/ambiguity/conflicts/search.h"
#include "engine/ambiguity/flaws/explanation.h"
#include "engine/analysis/readings.h"
#include "engine/analysis/token_warnings.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

constexpr size_t kLongestExampleWord = 40;

class ConflictTeller {
 public:
  ConflictTeller(const Language& language, const Tool& tool, const ParserTables& tables)
      : language_(language), tool_(tool), tables_(tables), parser_(language) {
    if (!tables.is_top_down()) return;
    nullable_ = nullable_symbols(tables.grammar());
    left_corners_ = components_of(corner_graph(tables.grammar(), nullable_, Corner::Left));
  }

  ExplainedConflict tell(const ConflictEvidence& evidence) {
    const Conflict& conflict = evidence.conflict;
    const Grammar& grammar = tables_.grammar();
    const auto words_for = [&](Move move) {
      return describe_move(language_.syntax(), tables_, conflict.row, conflict.terminal, move);
    };
    std::vector<Move> moves;
    tables_.find_moves(conflict.row, conflict.terminal, moves);
    ExplainedConflict told{.conflict = conflict,
                           .kind = tables_.name_of(conflict),
                           .token = grammar.symbol(conflict.terminal).name,
                           .rule = grammar.symbol(grammar.production(conflict.moves[1].production).lhs).name,
                           .cause = evidence.cause,
                           .default_choice = words_for(moves[0]).action,
                           .lost = example_of(evidence.lost)};
    for (size_t side = 0; side < 2; ++side) {
      told.sides[side] = {words_for(conflict.moves[side]), example_of(evidence.examples[side])};
      told.is_left_recursion |= tables_.is_top_down() && is_left_recursive(conflict.moves[side].production);
    }
    if (evidence.cause == ExplainedConflict::Cause::Ambiguity) add_readings(evidence, told);
    return told;
  }

 private:
  struct Spelled {
    std::string text;
    std::vector<std::string> words;
  };

  bool is_left_recursive(ProductionId production) const {
    const auto rhs = tables_.grammar().rhs(production);
    for (const uint32_t position : corner_positions(rhs, nullable_, Corner::Left)) {
      if (left_corners_.of_node[rhs[position]] == left_corners_.of_node[tables_.grammar().production(production).lhs])
        return true;
    }
    return false;
  }

  const Spelled& spelled(const Candidate& sentence) {
    const auto [entry, is_new] = spelled_.try_emplace(sentence);
    if (is_new) {
      const Witness witness{sentence.symbol, sentence.tokens,
                            language_.lexer().spell(sentence.tokens, sentence.symbol, 0)};
      entry->second = {witness.shown(language_.grammar()), words_of(language_, parser_, witness)};
    }
    return entry->second;
  }

  std::optional<ConflictExample> example_of(const std::optional<MarkedSentence>& example) {
    if (!example) return std::nullopt;
    const Spelled& sentence = spelled(example->sentence);
    std::vector<std::string> words;
    for (const std::string& word : sentence.words) words.push_back(excerpt(word, kLongestExampleWord));
    words.insert(words.begin() + static_cast<ptrdiff_t>(example->position), "•");
    return ConflictExample{sentence.text, fmt::format("{}", fmt::join(words, " "))};
  }

  void add_readings(const ConflictEvidence& evidence, ExplainedConflict& told) {
    const Candidate& sentence = evidence.examples[0]->sentence;
    const std::vector<Token> tokens = TokenStream::of(sentence.tokens).tokens;
    const std::array trees{tool_.tree_of(tables_, evidence.runs[0], tokens),
                           tool_.tree_of(tables_, evidence.runs[1], tokens)};
    const std::vector<std::string>& words = spelled(sentence).words;
    const WordOf word_of = [&](const TreeNode& token) {
      return token.span.empty() ? std::string_view() : words[token.span.begin];
    };
    const std::vector<Reading> readings = contrast(language_.syntax(), language_.grammar(), trees, word_of);
    for (size_t side = 0; side < 2; ++side) told.sides[side].reading = readings[side].text;

    const auto [one, other] =
        std::ranges::mismatch(trees[0].nodes, trees[1].nodes, [](const TreeNode& left, const TreeNode& right) {
          return left.production == right.production && left.span == right.span;
        });
    if (one == trees[0].nodes.end() || other == trees[1].nodes.end()) return;
    const TreeNode& parting = one->span == other->span || one->parent == kNone ? *one : trees[0].nodes[one->parent];
    told.source = language_.grammar().symbol(parting.symbol).owner;
  }

  const Language& language_;
  const Tool& tool_;
  const ParserTables& tables_;
  TextParser parser_;
  std::map<Candidate, Spelled> spelled_;
  // Under LL(1) only.
  std::vector<bool> nullable_;
  Components left_corners_;
};

}  // namespace

std::string_view name_of(ExplainedConflict::Cause cause) {
  constexpr std::array<std::string_view, 4> kNames{"unknown", "ambiguity", "look-ahead", "merging"};
  return kNames[static_cast<size_t>(cause)];
}

std::vector<ExplainedConflict> explain_conflicts(const Language& language, const Tool& tool, const ParserTables& tables,
                                                 bool is_unambiguous, StepBudget& budget) {
  Evidence evidence(tables);
  if (!evidence.all().empty()) search_conflicts(evidence, unusable_terminals(language), is_unambiguous, budget);
  ConflictTeller teller(language, tool, tables);
  std::vector<ExplainedConflict> told;
  for (const ConflictEvidence& each : evidence.all()) {
    if (!budget.stop().stop_requested()) told.push_back(teller.tell(each));
  }
  return told;
}

}  // namespace earley::inline ambiguity
