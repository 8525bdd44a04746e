#include "engine/notations/nearley/custom_lexer.h"

#include "engine/lexer/token_name_lexer.h"
#include "engine/notations/nearley/details.h"

namespace earley::nearley {

namespace {

class CustomLexer final : public Lexer {
 public:
  CustomLexer(const Syntax& syntax, const Grammar& grammar)
      : code_(*details_of(syntax).custom_lexer), names_(make_token_name_lexer(syntax, grammar)) {}

  Input read(std::string_view text, SymbolId start, const std::stop_token& stop, Inquiry* inquiry) const override {
    Input input = names_->read(text, start, stop, inquiry);
    std::get<TokenStream>(input).doubts.unfollowed = code_;
    return input;
  }

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return names_->spell_with(terminals, texts, start, seed);
  }

  std::string caveat() const override { return code_.phrase; }
  bool locates_code() const override { return true; }

 private:
  const CodeInPlay& code_;
  std::unique_ptr<Lexer> names_;
};

}  // namespace

std::unique_ptr<Lexer> make_custom_lexer(const Syntax& syntax, const Grammar& grammar) {
  return std::make_unique<CustomLexer>(syntax, grammar);
}

}  // namespace earley::nearley
