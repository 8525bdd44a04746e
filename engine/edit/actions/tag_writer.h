// Writes tags in the file's own kind of comment.
#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

struct NewSample {
  std::string text;
  std::vector<std::string> options;
};

/// On one line, with `escaped` if the text needs it.
std::string sample_tag(const EditContext& context, NewSample sample, std::string_view keyword = "@sample");

/// In a comment that touches the rule.
TextEdit tag_above(const EditContext& context, RuleId rule, const std::string& tag);
/// On the line after another tag: in the same comment if that goes on, and otherwise in one like it.
TextEdit tag_below(const EditContext& context, const Tag& above, const std::string& tag);

/// `text` is that of the tag's file.
TextEdit set_option(std::string_view text, const Tag& tag, const std::string& name, const std::string& value);
/// The tag must have the option.
TextEdit remove_option(std::string_view text, const Tag& tag, std::string_view name);
/// Changes the file's `@lexer`, or adds one at the top.
TextEdit set_lexer_tag(const EditContext& context, LexerKind lexer);

}  // namespace earley::editing
