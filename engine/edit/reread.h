// No edit is trusted: the edited text is read again, and compared with what it was.
#pragma once

#include "engine/analysis/language.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

/// Both take imports from the files that were read before. `other_files` finds one that an edit imports.
Syntax reread(const Syntax& syntax, const Edits& edits);
std::unique_ptr<Language> reload(const Language& language, const Edits& edits, const FileLoader& other_files = {});

size_t count_errors(const Syntax& syntax);

/// The same rules in the same order, with the same settings. What the rules are called does not count.
bool same_grammar(const Syntax& before, const Syntax& after);
/// The same tags, on the same rules.
bool same_tags(const Syntax& before, const Syntax& after);
/// A `/** */` or `///` comment, which can only be about the rule below it.
bool is_doc_comment(std::string_view comment);
enum class DocComments : uint8_t { Stay, MayGo };
enum class Actions : uint8_t { Stay, MayGo };
/// In the main file: every comment is still there, and so is a copy of every action.
bool keeps_comments_and_code(const Syntax& before, const Syntax& after, DocComments docs = DocComments::Stay,
                             Actions actions = Actions::Stay);

}  // namespace earley::editing
