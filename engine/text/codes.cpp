#include "engine/text/codes.h"

#include <array>

namespace earley::inline text {

std::span<const CodeDescription> code_descriptions() {
  static constexpr auto kAll = std::to_array<CodeDescription>({
      {"syntax", "A rule, a pattern or a tag cannot be read.",
       "Correct the marked text. The other rules are still checked."},
      {"import", "An import is missing, circular or out of reach.",
       "Correct its name, or give its folder with --import-folder."},
      {"undefined-symbol", "A name has no definition.", "Define it, or correct its spelling."},
      {"unproductive-rule", "A rule matches no sentence.", "Give it an alternative that ends its recursion."},
      {"empty-token", "A terminal can match the empty text.",
       "Let it match at least one character, and make it optional where it is used."},
      {"weight-sum", "A rule's weights do not sum to one.",
       "Change the weights, or leave one out so that it gets the rest."},
      {"unusable-model", "The file of a @model tag cannot be used.", "Correct the path, or train the model again."},
      {"head-tag", "A @head tag does not fit its rule.", "Name one of the rule's children."},
      {"limit", "Something is over a limit, and was not checked in full.",
       "The message names the limit. Make that part smaller."},
      {"unclear-notation", "A spelling could mean two things.",
       "Check that it was read as you meant it. Quotes settle most cases."},
      {"notation", "The file is not analysed.",
       "If it is a grammar that earley-ls reads, name its notation in a comment with @notation."},
      {"unreachable-rule", "No entry rule leads to a rule.", "Use the rule, or remove it."},
      {"tool-error", "The grammar's own tool refuses the file.",
       "Change what the message names. If the file is for no such tool, add @parser earley in a comment."},
      {"conflict", "The parser's tables have two moves for one token.",
       "Run `earley-ls conflicts` for examples. Rewrite the rules, declare a precedence, or accept it with %expect."},
      {"dead-token", "A token can never match, or never reaches the parser.",
       "Move it before the token that takes its text, or stop skipping it."},
      {"dead-alternative", "An alternative can never match, or never wins.",
       "Move it, tell it apart from its rival, or remove it."},
      {"no-effect", "A precedence, an option or a tag has no effect.",
       "Move it to where it has an effect, or remove it."},
      {"ambiguous-rule", "A rule can read one text in two ways.",
       "Rewrite the rule or declare a precedence. If it is meant so, put @ambiguous in a comment above the rule."},
      {"ambiguous-token", "A text can be cut into tokens in two ways, and both parse.",
       "Change one of the tokens so that they no longer overlap."},
      {"rejected-sample", "The grammar rejects a @sample.", "Correct the grammar or the sample."},
      {"accepted-sample", "The grammar accepts a @reject.", "Correct the grammar, or make it a @sample."},
      {"lost-sample", "The grammar allows a @sample, but its parser rejects it.",
       "Remove the conflict that the message names."},
      {"missing-eof", "ANTLR stops early on a @reject, and reports no error.", "End the start rule with EOF."},
      {"unclear-parser", "Lark's two parsers disagree on a sample.",
       "Say which one the file is for, with @parser lalr or @parser earley in a comment."},
      {"tree-mismatch", "A @tree is none of its sample's trees.", "Correct the grammar or the tree."},
      {"missing-sample", "The files of a sample cannot be read.",
       "Correct the file= pattern. It is relative to the grammar."},
      {"snapshot-mismatch", "The tree of a sample's file differs from its snapshot.",
       "Correct the grammar. If the change is meant, run `earley-ls check --update-snapshots`."},
      {"missing-snapshot", "A sample's file has no snapshot that can be used.",
       "Run `earley-ls check --update-snapshots`, or do what the message says."},
      {"ambiguous-sample", "A sample has another number of parses than expected.",
       "Remove the ambiguity, or state the number with parses=N."},
      {"uncovered-alternative", "No sample uses an alternative.", "Add a @sample that does."},
  });
  return kAll;
}

}  // namespace earley::inline text
