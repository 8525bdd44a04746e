#include "engine/analysis/other_cuts.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/earley/tree.h"
#include "engine/frontend/wording.h"
#include "engine/lexer/cut_search.h"

namespace earley::inline analysis {

namespace {

/// Lets a scanner outlive the parse. With `watched` tokens, it notes the first that the parser could take, and stops.
class LentScanner final : public Scanner {
 public:
  explicit LentScanner(Scanner& own, std::span<const SymbolId> watched = {}, SymbolId* sighting = nullptr)
      : own_(own), watched_(watched), sighting_(sighting) {}

  void scan(uint32_t offset, Expected expected, std::vector<Token>& found) override {
    const auto seen = std::ranges::find_if(watched_, [&](SymbolId terminal) { return expected.contains(terminal); });
    if (seen != watched_.end()) {
      *sighting_ = *seen;
      error = LexError{};
      return;
    }
    own_.scan(offset, expected, found);
    error = own_.error;
  }

  Span unexpected_at(uint32_t offset) override { return own_.unexpected_at(offset); }
  bool needs_exact_expectation() const override { return !watched_.empty() || own_.needs_exact_expectation(); }

 private:
  Scanner& own_;
  std::span<const SymbolId> watched_;
  SymbolId* sighting_;
};

/// Tokens that are ready, with their indexes as offsets.
class ReplayedTokens final : public Scanner {
 public:
  /// The last is the end of the input.
  explicit ReplayedTokens(std::span<const Token> tokens) : tokens_(tokens) {}

  void scan(uint32_t index, Expected /*expected*/, std::vector<Token>& found) override {
    if (index + 1 < tokens_.size()) found.push_back({tokens_[index].terminal, {index, index + 1}});
  }

  Span unexpected_at(uint32_t index) override { return tokens_[index].span; }

 private:
  std::span<const Token> tokens_;
};

/// The tokens of the tree whose cut takes the fewest detours.
std::vector<Token> straightest_cut(const Forest& forest, const CutSearch& search) {
  std::vector<uint32_t> detours(forest.packings.size());
  const auto detours_in = [&](Child child) -> uint32_t {
    if (!child.is_token()) return child.is_node() ? detours[child.node()] : 0;
    const Token& token = forest.tokens[child.token()];
    return token.terminal == kEndOfInput ? 0 : search.edge_of(token).detours;
  };
  const auto detours_of = [&](NodeId at) {
    return detours_in(forest.packings[at].left) + detours_in(forest.packings[at].right);
  };
  const ForestOrder order = bottom_up(forest);
  const auto straightest = [&](NodeId node) {
    NodeId best = node;
    // Only the first packings are sure to lead out of a cycle.
    for (NodeId at = forest.packings[node].next; at != kNone && !order.has_cycle; at = forest.packings[at].next) {
      if (detours_of(at) < detours_of(best)) best = at;
    }
    return best;
  };
  for (const NodeId node : order.nodes) detours[node] = detours_of(straightest(node));
  std::vector<Token> cut =
      build_tree(forest, forest.root, 0, [&](NodeId node, uint64_t) { return Pick{straightest(node)}; }).tokens();
  for (Token& token : cut) token = search.edge_of(token).token;
  return cut;
}

class CutParser {
 public:
  CutParser(Parser& parser, SymbolId start, const ParseOptions& options, const LoadedGrammar& loaded,
            std::optional<LexerKind> lexer)
      : parser_(parser), start_(start), options_(options), loaded_(loaded), lexer_(lexer) {}

  Parse parse(std::unique_ptr<Scanner> scanner) {
    if (unmade_tokens().empty()) return parser_.parse(std::move(scanner), start_, options_);
    Parse result = parser_.parse(std::make_unique<LentScanner>(*scanner), start_, options_);
    if (result.outcome == Parse::Outcome::Rejected) {
      scanner->error.reset();
      look_for_unmade_tokens(*scanner, result);
    }
    return result;
  }

  Parse parse(TokenStream stream) {
    LexerDoubts doubts = std::move(stream.doubts);
    const auto other_cuts = std::move(stream.other_cuts);
    Parse result = parser_.parse(std::move(stream), start_, options_);
    result.doubts = std::move(doubts);
    if (result.outcome != Parse::Outcome::Rejected) return result;
    if (other_cuts && (!result.doubts.guessed || result.doubts.guessed->offset <= result.rejection.span.end)) {
      return search_cuts(other_cuts(), result);
    }
    ReplayedTokens tokens(result.forest.tokens);
    look_for_unmade_tokens(tokens, result);
    return result;
  }

 private:
  std::span<const SymbolId> unmade_tokens() const {
    if (!options_.explain_rejection) return {};
    return (lexer_ ? loaded_.lexer(*lexer_) : loaded_.lexer()).unmade_tokens();
  }

  Parse search_cuts(std::unique_ptr<Cutter> cutter, const Parse& first) {
    CutSearch search(std::move(cutter));
    ParseOptions with_trees = options_;
    with_trees.wanted = ParseOptions::Wanted::AllTrees;
    Parse result = parser_.parse(std::make_unique<LentScanner>(search), start_, with_trees);
    uint64_t steps = first.steps + result.steps;
    bool is_sure = search.is_complete();
    if (result.accepted()) {
      const auto end = static_cast<uint32_t>(search.cutter().text().size());
      result =
          parser_.parse(TokenStream{.tokens = straightest_cut(result.forest, search), .end = end}, start_, options_);
      steps += result.steps;
      // Precedence looks at the next token, of which the search had several.
      is_sure = result.accepted();
    } else {
      result.forest = {.grammar = result.forest.grammar};
      result.rejection.message = search.complaint();
    }
    result.steps = steps;
    result.doubts = search.cutter().doubts();
    if (result.outcome != Parse::Outcome::Rejected) return result;
    if (!is_sure && !result.doubts.unfollowed) result.doubts.unfollowed = result.doubts.guessed;
    look_for_unmade_tokens(search, result);
    return result;
  }

  void look_for_unmade_tokens(Scanner& scanner, Parse& rejected) {
    const std::span<const SymbolId> unmade = unmade_tokens();
    if (unmade.empty() || is_in_play(rejected.doubts.unfollowed, rejected.rejection)) return;
    ParseOptions quietly = options_;
    quietly.explain_rejection = false;
    quietly.wanted = ParseOptions::Wanted::AllTrees;
    SymbolId sighting = kNone;
    const Parse again = parser_.parse(std::make_unique<LentScanner>(scanner, unmade, &sighting), start_, quietly);
    rejected.steps += again.steps;
    if (sighting == kNone && again.outcome == Parse::Outcome::Rejected) return;
    const SymbolId terminal = sighting == kNone ? unmade.front() : sighting;
    const Symbol& symbol = loaded_.grammar().symbol(terminal);
    rejected.doubts.unfollowed = {
        .where = symbol.rule == kNone ? symbol.expression->where : loaded_.syntax().rules[symbol.rule].where(),
        .phrase = fmt::format("the code that makes {}", describe_terminal(loaded_.grammar(), terminal)),
        .stand_in = token_tag_for(symbol.name)};
  }

  Parser& parser_;
  SymbolId start_;
  const ParseOptions& options_;
  const LoadedGrammar& loaded_;
  std::optional<LexerKind> lexer_;
};

}  // namespace

bool is_in_play(const std::optional<CodeInPlay>& code, const Rejection& rejection) {
  return code && (code->offset <= rejection.span.begin || code->offset < rejection.span.end);
}

Parse parse_some_cut(Parser& parser, Input input, SymbolId start, const ParseOptions& options,
                     const LoadedGrammar& loaded, std::optional<LexerKind> lexer) {
  CutParser cut_parser(parser, start, options, loaded, lexer);
  return std::visit([&](auto& source) { return cut_parser.parse(std::move(source)); }, input);
}

}  // namespace earley::inline analysis
