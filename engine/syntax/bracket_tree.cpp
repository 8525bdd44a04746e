#include "engine/syntax/bracket_tree.h"

#include <fmt/format.h>

#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline syntax {
namespace {

class BracketReader {
 public:
  explicit BracketReader(std::string_view text)
      : text_(text), at_(text.size() - without_byte_order_mark(text).size()) {}

  BracketTrees read() && {
    while (skip_spaces() && !result_.error) read_tree();
    return std::move(result_);
  }

 private:
  /// Whether any text is left.
  bool skip_spaces() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return at_ < text_.size();
  }

  void read_tree() {
    const uint32_t begin = at_;
    if (text_[at_] != '[' && text_[at_] != '(') {
      const bool closes = text_[at_] == ']' || text_[at_] == ')';
      result_.error = {{at_, static_cast<uint32_t>(character_end(text_, at_))},
                       closes ? "this bracket closes nothing" : "a tree starts with `[` or `(`"};
      return;
    }
    opener_ = text_[at_];
    closer_ = opener_ == '[' ? ']' : ')';
    BracketTree tree;
    uint32_t open = kNone;
    do {
      if (!skip_spaces()) {
        result_.error = {{begin, begin + 1}, fmt::format("this tree lacks a closing `{}`", closer_)};
        return;
      }
      if (text_[at_] == closer_) {
        ++at_;
        tree.close(open);
        open = tree.nodes[open].parent;
      } else if (text_[at_] == opener_) {
        ++at_;
        skip_spaces();
        open = read_atom(tree, false, open);
      } else {
        read_atom(tree, true, open);
      }
    } while (open != kNone);
    result_.trees.push_back(std::move(tree));
  }

  uint32_t read_atom(BracketTree& tree, bool is_word, uint32_t parent) {
    const uint32_t begin = at_;
    std::string atom;
    while (at_ < text_.size() && !is_space(text_[at_]) && text_[at_] != opener_ && text_[at_] != closer_) {
      const SpelledByte next = next_byte();
      atom += next.byte;
      at_ += next.length;
    }
    return tree.add(std::move(atom), is_word, parent, {begin, at_});
  }

  SpelledByte next_byte() const {
    const std::string_view rest = text_.substr(at_);
    const bool protects =
        rest.size() > 1 && rest[0] == '\\' && std::string_view("[]() ").find(rest[1]) != std::string_view::npos;
    return protects ? SpelledByte{rest[1], 2} : read_byte_escape(rest).value_or(SpelledByte{rest[0], 1});
  }

  std::string_view text_;
  uint32_t at_;
  char opener_ = '[';
  char closer_ = ']';
  BracketTrees result_;
};

void append_bracket_atom(std::string& out, std::string_view atom) {
  for (size_t at = 0, end = 0; at < atom.size(); at = end) {
    end = shown_character_end(atom, at);
    const std::string_view character = atom.substr(at, end - at);
    if (std::string_view(" \\[]").find(character) != std::string_view::npos) out += '\\';
    const std::string shown = printable(character);
    if (!shown.starts_with("\\u")) {
      out += shown;
      continue;
    }
    for (const char byte : character) out += printable({&byte, 1});
  }
}

}  // namespace

uint32_t BracketTree::add(std::string text, bool is_word, uint32_t parent, Span where) {
  const auto index = static_cast<uint32_t>(nodes.size());
  nodes.push_back({std::move(text), is_word, parent, index + 1, where});
  return index;
}

BracketTrees read_bracket_trees(std::string_view text) { return BracketReader(text).read(); }

std::string write_bracket_tree(const BracketTree& tree) {
  std::string out;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const BracketNode& node = tree.nodes[index];
    if (index > 0) out += ' ';
    if (!node.is_word) out += '[';
    append_bracket_atom(out, node.text);
    uint32_t open = node.is_word ? node.parent : index;
    for (; open != kNone && tree.nodes[open].end == index + 1; open = tree.nodes[open].parent) out += ']';
  }
  return out;
}

}  // namespace earley::inline syntax
