// A test is one string. `=== name` starts a file, ‸ is the cursor, and «» enclose a selection or an expected place.
// The first file is the main one; with no name it is test.g.
#pragma once

#include "engine/edit/navigation.h"

namespace earley::testing {

/// How a file was saved. Every test of an edit runs on both.
enum class Saved : uint8_t { Plain, WithBomAndCrlf };

class MarkedFiles {
 public:
  explicit MarkedFiles(std::string_view marked, Saved saved = Saved::Plain);

  const Language& language() const { return *languages_.front(); }
  const editing::NameIndex& names() const { return *indexes_.front(); }
  editing::Neighbours neighbours() const { return neighbours_; }

  /// In the main file: the cursor, or else the first «».
  Span selection() const;
  const editing::Occurrence& occurrence() const;

  /// The files, with «» around these places of theirs and no other mark.
  std::string with_places(const std::multimap<std::string, Span>& places) const;
  /// The files as they were given, but for the cursor.
  std::string with_marked_places() const { return with_places(places_); }
  /// The files after edits, in the form in which they were given.
  std::string after(const std::multimap<std::string, std::pair<Span, std::string>>& edits) const;
  std::string text() const { return after({}); }

 private:
  void add_text(std::string_view text);

  bool has_names_ = false;
  std::vector<std::string> paths_;
  std::map<std::string, std::string> texts_;
  std::multimap<std::string, Span> places_;
  std::optional<uint32_t> cursor_;
  std::vector<std::shared_ptr<const Language>> languages_;
  std::vector<std::unique_ptr<editing::NameIndex>> indexes_;
  std::vector<const editing::NameIndex*> neighbours_;
};

}  // namespace earley::testing
