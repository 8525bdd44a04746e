#include "engine/notations/lark/lexer/contextual.h"

#include <algorithm>

#include "engine/notations/lark/expansion.h"
#include "engine/notations/lark/lexer/stream_maker.h"

namespace earley::lark {
namespace {

/// Gives the tokens that the LALR parser took, and after them the first-ranked of what is expected.
class ExpectingScanner final : public Scanner {
 public:
  /// `last_allowed` is what the LALR state after `taken` has actions for.
  ExpectingScanner(const Terminals& terminals, const Utf8Lexer::Source& source, std::vector<Token> taken,
                   std::vector<uint64_t> last_allowed)
      : cutter_(terminals, source),
        text_(source.text),
        begin_(source.begin),
        taken_(std::move(taken)),
        last_allowed_(std::move(last_allowed)) {}

  void scan(uint32_t offset, Expected expected, std::vector<Token>& found) override {
    const Cutter::Cut cut = cut_after(offset, expected);
    if (cut.kind == Cutter::Cut::Kind::OverLimit) error = regex_limit_at(cut.token.span.begin);
    if (cut.kind == Cutter::Cut::Kind::End ||
        (cut.kind == Cutter::Cut::Kind::Token && expected.contains(cut.token.terminal))) {
      found.push_back(cut.token);
    }
  }

  Span unexpected_at(uint32_t offset) override {
    const uint64_t nothing = 0;
    const Cutter::Cut cut = cut_after(offset, {{&nothing, 1}});
    return cut.kind == Cutter::Cut::Kind::Token ? cut.token.span : word_at(text_, cut.token.span.begin);
  }

  bool needs_exact_expectation() const override { return true; }

 private:
  Cutter::Cut cut_after(uint32_t offset, Expected expected) {
    const auto next = std::ranges::lower_bound(taken_, offset, {}, [](const Token& token) { return token.span.begin; });
    if (next != taken_.end()) return {Cutter::Cut::Kind::Token, *next};
    const bool is_first_after = offset == (taken_.empty() ? 0 : taken_.back().span.end);
    offset = std::max(offset, begin_);
    const Cutter::Cut as_lark = cutter_.next(offset, is_first_after ? Expected{last_allowed_} : expected);
    return is_first_after && as_lark.kind == Cutter::Cut::Kind::NoMatch ? cutter_.next(offset, expected) : as_lark;
  }

  Cutter cutter_;
  std::string_view text_;
  uint32_t begin_;
  std::vector<Token> taken_;
  std::vector<uint64_t> last_allowed_;
};

Input cut_with(const LrTables* tables, const Terminals& terminals, const Indentation& indentation,
               const Grammar& grammar, const Utf8Lexer::Source& source) {
  std::vector<uint64_t> allowed = no_terminals(grammar);
  if (tables == nullptr) return std::make_unique<ExpectingScanner>(terminals, source, std::vector<Token>(), allowed);

  StreamMaker maker(terminals, indentation, source);
  TokenStream& stream = maker.stream();
  ParserRun parser(*tables, source.start);
  size_t taken = 0;
  for (bool goes_on = true; goes_on && taken == stream.tokens.size();) {
    tables->find_allowed(parser.stack().back(), allowed);
    if (indentation.exists()) set_bit(allowed, indentation.tokens.newline);
    goes_on = maker.add_next({allowed});
    if (!goes_on && !stream.error) return std::move(stream);
    while (taken < stream.tokens.size() && parser.feed(stream.tokens[taken].terminal)) ++taken;
  }

  // The parser is stuck. A lexer's own complaint, such as a limit, has a message.
  if (stream.error && !stream.error->message.empty()) return std::move(stream);
  if (!parser.last_conflict()) {
    if (!stream.error) stream.error = LexError{stream.tokens[taken].span};
  } else if (indentation.exists()) {
    // A Scanner cannot give the empty tokens of indentation, so the rest is cut as by `basic`.
    stream.error.reset();
    maker.add_rest(all_terminals());
  } else {
    stream.tokens.resize(taken);
    return std::make_unique<ExpectingScanner>(terminals, source, std::move(stream.tokens), std::move(allowed));
  }
  return std::move(stream);
}

}  // namespace

Input cut_in_context(const Terminals& terminals, const Indentation& indentation, const LalrCache& lalr,
                     const Grammar& grammar, const Utf8Lexer::Source& source) {
  if (const auto shared = lalr.shared_tables_for(source.start, source.stop)) {
    Input input = cut_with(shared.get(), terminals, indentation, grammar, source);
    if (const auto* stream = std::get_if<TokenStream>(&input); stream != nullptr && !stream->error) return input;
  }
  return cut_with(lalr.tables_for(source.start, source.stop).get(), terminals, indentation, grammar, source);
}

}  // namespace earley::lark
