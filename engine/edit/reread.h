// No edit is trusted: the edited text is read again, and compared with what it was.
#pragma once

#include "engine/analysis/language.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

/// Both take imports from the files that were read before.
Syntax reread(const Syntax& syntax, const Edits& edits);
std::unique_ptr<Language> reload(const Syntax& syntax, const Edits& edits, std::optional<LexerKind> preferred_lexer);

size_t count_errors(const Syntax& syntax);

/// The same rules in the same order, with the same settings. What the rules are called does not count.
bool same_grammar(const Syntax& before, const Syntax& after);
/// The same tags, on the same rules.
bool same_tags(const Syntax& before, const Syntax& after);
/// In the main file: every comment is still there, and so is a copy of every action.
bool keeps_comments_and_code(const Syntax& before, const Syntax& after);

}  // namespace earley::editing
