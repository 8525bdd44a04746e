#include "engine/notations/bnf/front_end.h"

#include "engine/frontend/tool.h"
#include "engine/notations/bnf/dialect.h"
#include "engine/notations/bnf/lexer/text_lexer.h"
#include "engine/notations/bnf/reader.h"
#include "engine/notations/bnf/style.h"

namespace earley::bnf {
namespace {

constexpr std::array<std::string_view, 4> kExtensions{".bnf", ".ebnf", ".cfg", ".pcfg"};
/// Many kinds of settings are kept in .cfg files.
constexpr std::array<std::string_view, 1> kSharedExtensions{".cfg"};
constexpr std::array kLexers{kText, kWords, kLexicon, kTokenNames};

Confidence sniff(const SharedFile& file) {
  const std::string_view mark = survey(file).mark;
  return mark.empty() || is_weak_mark(mark) ? Confidence::Possible : Confidence::Suggested;
}

ForeignSign look_alike(const SharedFile& file) {
  const Dialect dialect = survey(file);
  if (dialect.style != Quoting::Quoted) return {};
  if (dialect.look_aheads > 1)
    return {Confidence::Suggested, "a parsing expression grammar (PEG), whose choices are ordered"};
  if (dialect.ordered_choices > dialect.bars)
    return {Confidence::Suggested, "a parsing expression grammar (PEG), with `/` between its choices"};
  return {};
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "bnf",
                                    .title = "BNF",
                                    .extensions = kExtensions,
                                    .shared_extensions = kSharedExtensions,
                                    .lexers = kLexers,
                                    .has_own_tool = false,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_textbook_tool,
                                   nullptr,
                                   look_alike};

}  // namespace earley::bnf
