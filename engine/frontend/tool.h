// The forest says what a grammar allows. A Tool says what the author's own program does with it: ANTLR, bison or Lark.
#pragma once

#include "engine/earley/tree.h"
#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/profiler.h"
#include "engine/grammar/lr/actions.h"
#include "engine/syntax/bracket_tree.h"

namespace earley::inline frontend {

/// Unknown where target code or a limit is in the way.
enum class Answer : uint8_t { No, Yes, Unknown };

struct ToolBuild {
  Answer builds = Answer::Yes;
  /// For an LR parser: the tool's own counts, after precedence.
  std::optional<ConflictCounts> conflicts;
  /// Whether its conflicts are news to the author. They are not while %expect names them, or for a parser that follows
  /// every choice.
  bool warns_of_conflicts = false;
  /// What only the tool's tables or its look-ahead analysis show. Tool::objections are not among them.
  std::vector<Diagnostic> diagnostics;
};

/// A text, with what the grammar made of it.
struct ToolText {
  std::string_view text;
  SymbolId start = kNone;
  LexerKind lexer;
  /// `is_sentence` says whether the grammar accepts the text. It may do so and hold no tree.
  const Forest& forest;
  std::stop_token stop;
  /// A sample can ask for a lexer of its own.
  bool names_its_lexer = false;
};

struct ToolRun {
  Answer accepts = Answer::Unknown;
  /// Where the tool and the grammar disagree: the token that the parser fails at, or all that it leaves unread.
  Span where;
  /// Why they disagree, or why the answer is unknown, as whole sentences.
  std::string reason;
  /// The places in the grammar that are at fault.
  std::vector<RelatedLocation> related;
  /// The parser stops with no error before `where`, as ANTLR's does in a rule without EOF.
  bool stops_early = false;
  /// The file does not say which of the tool's parsers it is for, and they disagree on this text.
  bool parsers_disagree = false;
};

struct ToolReading {
  /// One of the forest's trees, with its helpers.
  Tree tree;
  /// What chose it, to follow "chosen by": "priority", "order".
  std::string_view reason;
};

/// This base is Earley's parser: it takes any grammar and every sentence of it, and prefers no reading. A tool is made
/// for one version of one grammar, costs nothing until it is asked, and is safe to share between threads.
class Tool {
 public:
  explicit Tool(const LoadedGrammar& loaded) : loaded_(loaded) {}
  virtual ~Tool() = default;

  /// As in a sentence: "ANTLR 4", "bison", "Lark".
  virtual std::string_view name() const { return "Earley"; }
  virtual ParserKind parser() const { return ParserKind::Earley; }
  /// Whether it is a kind of parser from the textbooks, and no program. Its name is then that of the kind.
  bool is_textbook() const { return name() == title_of(parser()); }
  /// As the subject of a sentence: "bison", "the LL(1) parser".
  std::string title() const { return is_textbook() ? "the " + std::string(name()) + " parser" : std::string(name()); }

  /// What the tool refuses or ignores, as far as that shows without tables. It runs on every keystroke.
  virtual std::vector<Diagnostic> objections() const { return {}; }
  /// Whether it builds the file, objections included. It runs after the first diagnostics are out.
  virtual ToolBuild build(const std::stop_token& /*stop*/) const { return {}; }

  /// The tables of a parser that has some, for a start symbol or with kNone for the file's own. Null also over the
  /// limit, and when stopped.
  virtual std::shared_ptr<const ParserTables> tables(SymbolId /*start*/, const std::stop_token& /*stop*/) const {
    return nullptr;
  }
  /// Whether a conflict of those tables is one that it makes no default choice for.
  virtual bool refuses(const Conflict& /*conflict*/) const { return false; }
  /// The tree as written that the moves of a parser with those tables stand for.
  virtual Tree tree_of(const ParserTables& tables, std::span<const Move> moves, std::span<const Token> tokens) const;
  /// Whether the tool's parser takes the text. It runs on every sample and every input, so it builds no tree.
  virtual ToolRun run(const ToolText& text) const;
  /// Whether its parser builds just one tree of an ambiguous text.
  virtual bool picks_a_reading() const { return false; }
  /// The tree that the tool's parser builds, for a forest that has several. Nothing where that is not known. A parser
  /// whose work can far exceed the forest's size charges the budget, and may run out.
  virtual std::optional<ToolReading> reading(const Forest& /*forest*/, LexerKind /*lexer*/,
                                             StepBudget& /*budget*/) const {
    return {};
  }
  std::optional<ToolReading> reading(const Forest& forest, LexerKind lexer) const;

  /// The tree that the tool hands to its caller, with the spans of the text. Nothing where that is not known.
  virtual std::optional<BracketTree> shaped_tree(const ToolText& text) const;

  /// The tree as the tool prints it, for a text that `run` accepts. Nothing where that is not known. The base prints
  /// labelled brackets.
  virtual std::optional<std::string> printed_tree(const ToolText& text) const;

  /// Null unless its parser decides by looking ahead as it goes, and the tool builds the file.
  virtual std::unique_ptr<Profiler> profiler() const { return nullptr; }

 protected:
  const LoadedGrammar& loaded() const { return loaded_; }
  /// For a parser that takes every sentence of the grammar.
  static ToolRun run_by_forest(const ToolText& text);
  /// The forest's only tree, or else `reading`.
  std::optional<Tree> built_tree(const ToolText& text) const;

 private:
  const LoadedGrammar& loaded_;
};

/// For `earley`, and for a parser that is not the notation's own: the textbook's parser of that kind.
std::unique_ptr<Tool> make_textbook_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser);

}  // namespace earley::inline frontend
