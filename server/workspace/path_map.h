#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace earley::inline workspace {

/// A map by path whose copies share their nodes. A copy takes constant time, and a change logarithmic time and memory.
/// So each of a thousand snapshots can keep the open files as they were when it was made.
///
/// It is a treap: a search tree by path, and a heap by the paths' hashes, which keeps it shallow. A change makes new
/// nodes along one way from the root.
template <typename Value>
class PathMap {
 public:
  /// Null if it is not there.
  const Value* find(const std::string& path) const {
    const Node* node = root_.get();
    while (node != nullptr && node->entry->path != path)
      node = (path < node->entry->path ? node->left : node->right).get();
    return node == nullptr ? nullptr : &node->entry->value;
  }

  bool contains(const std::string& path) const { return find(path) != nullptr; }

  const Value& at(const std::string& path) const {
    const Value* const value = find(path);
    if (value == nullptr) throw std::out_of_range(path + " is not open");
    return *value;
  }

  void set(const std::string& path, Value value) {
    const auto entry = std::make_shared<const Entry>(Entry{path, std::hash<std::string>()(path), std::move(value)});
    const auto [before, after] = split(root_, path);
    root_ = joined(joined(before, node_of(entry, nullptr, nullptr)), after);
  }

  void erase(const std::string& path) {
    const auto [before, after] = split(root_, path);
    root_ = joined(before, after);
  }

  /// Calls `visit(path, value)` in the order of the paths.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    visit_all(root_, visit);
  }

 private:
  struct Entry {
    std::string path;
    size_t rank;
    Value value;
  };
  struct Node;
  using Tree = std::shared_ptr<const Node>;
  struct Node {
    std::shared_ptr<const Entry> entry;
    Tree left;
    Tree right;
  };

  static Tree node_of(std::shared_ptr<const Entry> entry, Tree left, Tree right) {
    return std::make_shared<const Node>(Node{std::move(entry), std::move(left), std::move(right)});
  }

  /// What comes before the path, and what comes after it.
  static std::pair<Tree, Tree> split(const Tree& tree, const std::string& path) {
    if (!tree) return {};
    if (tree->entry->path == path) return {tree->left, tree->right};
    const bool goes_left = path < tree->entry->path;
    const auto [before, after] = split(goes_left ? tree->left : tree->right, path);
    return goes_left ? std::pair(before, node_of(tree->entry, after, tree->right))
                     : std::pair(node_of(tree->entry, tree->left, before), after);
  }

  static Tree joined(const Tree& before, const Tree& after) {
    if (!before || !after) return before ? before : after;
    return before->entry->rank > after->entry->rank ? node_of(before->entry, before->left, joined(before->right, after))
                                                    : node_of(after->entry, joined(before, after->left), after->right);
  }

  template <typename Visit>
  static void visit_all(const Tree& tree, const Visit& visit) {
    if (!tree) return;
    visit_all(tree->left, visit);
    visit(tree->entry->path, tree->entry->value);
    visit_all(tree->right, visit);
  }

  Tree root_;
};

}  // namespace earley::inline workspace
