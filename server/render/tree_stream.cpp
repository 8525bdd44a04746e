#include "server/render/tree_stream.h"

#include <optional>
#include <utility>
#include <vector>

#include "engine/syntax/bracket_tree.h"

namespace earley::inline render {

namespace {

constexpr size_t kStreamedChunkBytes = size_t{1} << 16;

/// Passes on what users see: the helpers' children in their place.
class ShownEvents : public TreeVisitor {
 public:
  explicit ShownEvents(const Grammar& grammar) : grammar_(grammar) {}

  void open(SymbolId symbol, ProductionId /*production*/) final {
    is_shown_.push_back(is_shown_.empty() || !grammar_.symbol(symbol).is_helper());
    if (is_shown_.back()) open_shown(symbol);
  }

  void close() final {
    if (is_shown_.back()) close_shown();
    is_shown_.pop_back();
  }

 protected:
  virtual void open_shown(SymbolId symbol) = 0;
  virtual void close_shown() = 0;

  const std::string& name_of(SymbolId symbol) const { return grammar_.symbol(symbol).name; }

 private:
  const Grammar& grammar_;
  /// Of the open nodes.
  std::vector<bool> is_shown_;
};

class BracketStream final : public ShownEvents {
 public:
  BracketStream(const StreamedTree& tree, std::ostream& out)
      : ShownEvents(tree.grammar), text_(tree.text), out_(out), labels_(tree.grammar.symbol_count()) {}

  void token(const Token& token) override {
    if (token.terminal != kEndOfInput && !token.span.empty()) (chunk_ += ' ') += escaped(token.span.in(text_));
  }

  void finish() { out_ << chunk_ << '\n'; }

 private:
  static std::string escaped(std::string_view atom) {
    BracketTree word;
    word.add(std::string(atom), true, kNone);
    return write_bracket_tree(word);
  }

  void open_shown(SymbolId symbol) override {
    if (labels_[symbol].empty()) labels_[symbol] = '[' + escaped(name_of(symbol));
    if (std::exchange(has_begun_, true)) chunk_ += ' ';
    chunk_ += labels_[symbol];
    if (chunk_.size() < kStreamedChunkBytes) return;
    out_ << chunk_;
    chunk_.clear();
  }

  void close_shown() override { chunk_ += ']'; }

  std::string_view text_;
  std::ostream& out_;
  /// By symbol, with the opening bracket. Empty until it is needed.
  std::vector<std::string> labels_;
  std::string chunk_;
  bool has_begun_ = false;
};

class ShownNodeStream final : public ShownEvents {
 public:
  ShownNodeStream(const StreamedTree& tree, const std::function<void(const StreamedNode&)>& visit)
      : ShownEvents(tree.grammar), text_(tree.text), visit_(visit) {}

  void token(const Token& token) override {
    pass_on("");
    hold(ViewNode::Kind::Token, token.terminal);
    if (token.terminal != kEndOfInput) held_->node.text = token.span.in(text_);
    pass_on(held_->node.shown_text());
  }

 private:
  void open_shown(SymbolId symbol) override {
    pass_on("");
    hold(ViewNode::Kind::Rule, symbol);
    open_.push_back(held_->index);
  }

  void close_shown() override {
    pass_on("ε");
    open_.pop_back();
  }

  void hold(ViewNode::Kind kind, SymbolId symbol) {
    const uint32_t parent = open_.empty() ? uint32_t{kNone} : open_.back();
    held_ = {{.kind = kind, .label = name_of(symbol), .parent = parent, .symbol = symbol},
             count_++,
             static_cast<uint32_t>(open_.size())};
  }

  void pass_on(std::string shown_text) {
    if (!held_) return;
    held_->shown_text = std::move(shown_text);
    visit_(*held_);
    held_.reset();
  }

  std::string_view text_;
  const std::function<void(const StreamedNode&)>& visit_;
  /// Only the next event tells whether a rule is empty.
  std::optional<StreamedNode> held_;
  std::vector<uint32_t> open_;
  uint32_t count_ = 0;
};

}  // namespace

void for_each_shown_node(const StreamedTree& tree, const std::function<void(const StreamedNode&)>& visit) {
  ShownNodeStream stream(tree, visit);
  tree.walk(stream);
}

void stream_brackets(const StreamedTree& tree, std::ostream& out) {
  BracketStream stream(tree, out);
  tree.walk(stream);
  stream.finish();
}

}  // namespace earley::inline render
