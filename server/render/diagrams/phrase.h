// The pieces of text that pages and drawings are made of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/syntax.h"

namespace earley::inline render {

/// A page about a grammar.
struct PageAddress {
  enum class View : uint8_t { Diagram, Table };

  View view = View::Diagram;
  /// Of a table, with no state either: its first page.
  RuleId rule = kNone;
  uint32_t state = kNone;
  /// The id of the flaw whose paths are drawn. With none it is the rule's worst, unless the diagram is plain.
  std::optional<uint64_t> flaw;
  bool is_plain = false;
};

struct Link {
  std::optional<PageAddress> page;
  std::optional<Location> where;
};

enum class Look : uint8_t {
  Prose,
  Strong,
  Faint,
  Code,
  /// Code inside prose. Plain text puts it in backticks.
  Quoted,
  Rule,
  Token,
  Literal,
  /// A regex, a set or a wildcard.
  Pattern,
  /// A flaw's two paths.
  First,
  Second,
  Conflict,
};

struct Phrase {
  std::string text;
  Look look = Look::Prose;
  std::optional<Link> link;
};

using Phrases = std::vector<Phrase>;

/// A part between backticks is quoted, as in the engine's messages.
Phrases prose_of(std::string_view text);

void append(Phrases& line, Phrases more);

/// Printable text as the content of an element.
std::string xml_escaped(std::string_view text);

}  // namespace earley::inline render
