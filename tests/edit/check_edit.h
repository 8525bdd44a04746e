#pragma once

#include <doctest/doctest.h>

#include "engine/edit/text_edit.h"
#include "tests/edit/marked_files.h"

namespace earley::testing {

/// Checks that the edits of the main file that `make` returns turn `before` into `expected`, however it was saved.
template <typename Make>
void check_edit(std::string_view before, std::string_view expected, Make make) {
  for (const Saved saved : {Saved::Plain, Saved::WithBomAndCrlf}) {
    const MarkedFiles files(before, saved);
    const editing::Change change = make(files);
    CHECK(change.refusal == "");
    std::multimap<std::string, std::pair<Span, std::string>> edits;
    for (const TextEdit& edit : change.edits)
      edits.insert({files.language().file().path(), {edit.where.span, edit.text}});
    const std::string result = "\n" + files.after(edits);
    const std::string wanted = "\n" + MarkedFiles(expected, saved).text();
    CHECK(result == wanted);
    if (result != wanted) break;
  }
}

}  // namespace earley::testing
