// Head words, and the dependencies that follow from them.
//
// `@head V VP` on a rule looks among a node's children for a V, and then for a VP, from the left; `@head(right) N`
// looks from the right; `@head 2` takes the second child. A rule's tags are tried in order, those of the definition
// that holds the alternative first. Where none finds a child that has a word, the head is the first child that has one,
// from the side of the last tag tried.
#pragma once

#include <map>

#include "engine/analysis/language.h"
#include "engine/earley/tree.h"

namespace earley::inline analysis {

struct Dependency {
  /// A token's node in the tree.
  uint32_t word = 0;
  /// An index among the dependencies, or kNone for the sentence's head.
  uint32_t head = kNone;
  /// The node of the largest constituent that the word heads.
  uint32_t projection = 0;
};

/// It refers to the language. Trees have no helpers: see Tree::without_helpers.
class HeadRules {
 public:
  explicit HeadRules(const Language& language);

  /// By node: the node of its head word, or kNone if it has no word.
  std::vector<uint32_t> head_words(const Tree& tree) const;
  /// One for each word, in order.
  std::vector<Dependency> dependencies(const Tree& tree) const;

  /// For tags that are malformed, or name what is no child of their rule.
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  struct Search {
    /// A symbol, or else a child's position from 1.
    struct Wish {
      SymbolId symbol = kNone;
      size_t position = 0;
    };

    /// The one that the tag stands at.
    Span definition;
    bool from_right = false;
    std::vector<Wish> wishes;
  };
  using Children = std::multimap<std::string, SymbolId, std::less<>>;

  Search read(const RuleTag& tag, const Children& children);
  uint32_t head_child(const Tree& tree, uint32_t node, const std::vector<uint32_t>& heads) const;

  const Language* language_;
  std::map<RuleId, std::vector<Search>> searches_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace earley::inline analysis
