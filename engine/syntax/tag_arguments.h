#pragma once

#include <optional>

#include "engine/syntax/tags.h"

namespace earley::inline syntax {

// Words such as `@token` and `@model` also begin the prose of doc comments. They are tags only where what follows has
// the tag's form.

enum class ArgumentForm : uint8_t {
  Fits,
  /// It was probably meant as the tag.
  Close,
  Prose,
};

/// Always Fits for a tag that takes any text.
ArgumentForm form_of_argument(const Syntax& syntax, const Tag& tag);

/// To follow "As a tag it takes", for a kind whose argument can be Close.
std::string describe_argument(const Syntax& syntax, Tag::Kind kind);

/// The words of an argument. One that opens with a quote goes on to the closing quote.
std::vector<Span> words_of_argument(std::string_view text, Span argument);

/// The one word of an argument, without its quotes, if it has a dot or a slash as a file's name does.
std::optional<Span> path_in_argument(std::string_view text, Span argument);

/// `/regex/` with any flags, or a quoted text, from `begin` to the end of the argument.
std::optional<Expression> pattern_in_argument(std::string_view text, Span argument, uint32_t begin);

}  // namespace earley::inline syntax
