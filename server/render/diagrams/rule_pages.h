#pragma once

#include <vector>

#include "server/render/diagrams/page.h"
#include "server/render/diagrams/railroad.h"

namespace earley::inline render {

/// The pages of a grammar's rules: each has its diagram, its flaws and the rules that use it. It refers to all that it
/// is given.
class RulePages {
 public:
  RulePages(const Language& language, const Verdicts& verdicts, bool as_written = false);

  const RuleFinder& rules() const { return rules_; }
  const std::vector<const Flaw*>& flaws_of(RuleId rule) const { return flaws_[rule]; }

  /// For an editor: one picture, and links to those of the rule's other flaws. Returns the address of what it shows,
  /// since a flaw may be gone.
  PageAddress write_live(PageAddress address, Page& page) const;
  /// For a document: the plain diagram, and then one for each flaw.
  void write_whole(RuleId rule, Page& page) const;

 private:
  Phrases heading(RuleId rule) const;
  void add_diagram(RuleId rule, const Flaw* flaw, Page& page) const;
  void add_flaw_list(RuleId rule, const Flaw* shown, Page& page) const;
  void add_users(RuleId rule, Page& page) const;

  const Language& language_;
  RuleFinder rules_;
  bool as_written_;
  // By RuleId.
  std::vector<std::vector<const Flaw*>> flaws_;
  std::vector<std::vector<RuleId>> users_;
};

}  // namespace earley::inline render
