#include "engine/analysis/classes.h"

#include "engine/grammar/ll/tables.h"
#include "engine/grammar/lr/tables.h"

namespace earley::inline analysis {

std::vector<GrammarClass> classes_of(const Grammar& written, const Grammar& for_lr, SymbolId start) {
  const auto answer = [](const auto& tables) {
    return !tables ? Answer::Unknown : tables->has_choices() ? Answer::No : Answer::Yes;
  };
  Grammar plain = for_lr;
  plain.ranks.clear();
  const auto tables = [&](LrMethod method) { return LrTables::build(plain, {start}, {method}); };
  const auto lalr = tables(LrMethod::Lalr);
  // Each class holds the one before. Splitting states removes no shift/reduce conflict, and IELR(1) has a conflict
  // just where canonical LR(1) has one.
  const Answer is_lalr = answer(lalr);
  const Answer is_slr = is_lalr == Answer::Yes ? answer(tables(LrMethod::Slr)) : is_lalr;
  const Answer is_lr0 = is_slr == Answer::Yes ? answer(tables(LrMethod::Lr0)) : is_slr;
  const bool may_split = is_lalr == Answer::No && lalr->counts()->shift_reduce == 0;
  return {{ParserKind::Ll1, answer(LlTables::build(written, start))},
          {ParserKind::Lr0, is_lr0},
          {ParserKind::Slr, is_slr},
          {ParserKind::Lalr, is_lalr},
          {ParserKind::Lr1, may_split ? answer(tables(LrMethod::Ielr)) : is_lalr}};
}

}  // namespace earley::inline analysis
