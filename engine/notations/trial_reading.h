#pragma once

#include <algorithm>

#include "engine/syntax/syntax.h"

namespace earley::inline notations {

/// One reader's result, and how well it went.
struct TrialReading {
  Syntax syntax;
  size_t errors = 0;
  /// Those at a pasted character, which say nothing against the notation.
  size_t pasting_errors = 0;
  /// Typing mistakes differ, but a feature of another notation gives the same error again and again.
  size_t repeats_of_one_error = 0;
  size_t sound_definitions = 0;
  /// In rules and comments. One error may make a reader pass over much.
  size_t bytes_read = 0;

  explicit TrialReading(Syntax read);

  bool is_clean() const { return errors == 0 && !syntax.rules.empty(); }
  /// Enough where something else speaks for this notation.
  bool is_mostly_sound() const { return errors - pasting_errors <= std::max<size_t>(1, sound_definitions); }
  /// Enough even where something speaks against it.
  bool has_one_slip() const { return errors == 1 && sound_definitions > 2; }
  /// Enough on its own.
  bool has_only_typos() const;
};

/// What the rules of a reading have, for telling a grammar from settings or a program.
struct NameUse {
  size_t defined = 0;
  size_t undefined = 0;
  size_t calls = 0;
  bool has_choice = false;
  bool has_repetition = false;
};

NameUse name_use(const Syntax& syntax);

}  // namespace earley::inline notations
