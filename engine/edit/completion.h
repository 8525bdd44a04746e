#pragma once

#include <stop_token>

#include "engine/edit/names.h"

namespace earley::editing {

/// Of more, only those that match the word at the cursor are offered.
inline constexpr size_t kMaxCompletions = 2'000;

struct Completion {
  enum class Kind : uint8_t { Rule, Token, Parameter, Terminal, Tag, Option, Value };

  /// What is shown, and put in place of Completions::replaced.
  std::string text;
  Kind kind = Kind::Rule;
  std::string detail;
};

struct Completions {
  /// The word at the cursor, as far as it is typed. It is on one line and touches the cursor.
  Span replaced;
  /// The editor narrows them down by that word.
  std::vector<Completion> items;
  /// They are tags, or a tag's options or their values.
  bool is_in_tag = false;
  /// There were too many, so the editor must ask again as the word changes.
  bool is_narrowed = false;
};

/// In a rule: rules, tokens and literals. In a comment: tags, their options and values. In a sample: what the grammar
/// allows next.
Completions complete(const NameIndex& index, uint32_t offset, const std::stop_token& stop = {});

}  // namespace earley::editing
