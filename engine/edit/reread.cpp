#include "engine/edit/reread.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace earley::editing {
namespace {

struct EditedSource {
  SharedFile file;
  ReadOptions options;
};

EditedSource edited_source(const Syntax& syntax, const Edits& edits, const FileLoader& other_files = {}) {
  std::map<std::string, SharedFile> files;
  for (FileId id = 0; id < syntax.files.size(); ++id) {
    const SourceFile& file = *syntax.files[id];
    const bool is_edited = std::ranges::any_of(edits, [&](const TextEdit& edit) { return edit.where.file == id; });
    files.try_emplace(file.path(), is_edited
                                       ? std::make_shared<SourceFile>(file.path(), apply_edits(file.text(), edits, id))
                                       : syntax.files[id]);
  }
  EditedSource source{files.at(syntax.files[kMainFile]->path())};
  source.options.loader = [files = std::move(files), other_files](const std::string& path) {
    const auto found = files.find(path);
    if (found != files.end()) return LoadedFile{found->second};
    return other_files ? other_files(path) : LoadedFile{nullptr, "does not exist"};
  };
  source.options.hint = syntax.hint;
  source.options.import_folders = syntax.import_folders;
  source.options.scanner_path = syntax.scanner_path;
  // A sound file must still be told as the same notation when it is next opened.
  if (count_errors(syntax) > 0) source.options.previous = syntax.notation;
  return source;
}

/// Compares two versions of a file, but for positions and for what their rules are called.
class Likeness {
 public:
  Likeness(const Syntax& before, const Syntax& after) : before_(before), after_(after) {
    for (RuleId id = 0; id < std::min(before.rules.size(), after.rules.size()); ++id) {
      if (before.rules[id].name == after.rules[id].name) continue;
      renamed_.emplace(before.rules[id].name, after.rules[id].name);
      new_names_.insert(after.rules[id].name);
    }
  }

  bool of_grammars() && {
    const auto settings = [](const Syntax& syntax) {
      const Conventions& conventions = syntax.conventions;
      return std::tuple(syntax.notation, count_errors(syntax), conventions.bare_names_are_terminals,
                        conventions.order_is_precedence, conventions.ignore_case, conventions.lr_method,
                        syntax.start.has_value());
    };
    if (settings(before_) != settings(after_) || (before_.start && !same(*before_.start, *after_.start))) return false;
    return same(before_.further_starts, after_.further_starts) && same(before_.ignored, after_.ignored) &&
           same(before_.precedence, after_.precedence) && same(before_.mentions, after_.mentions) &&
           same(before_.rules, after_.rules);
  }

  bool of_tags() && {
    const Tags one = read_tags(before_);
    const Tags other = read_tags(after_);
    return one.diagnostics.size() == other.diagnostics.size() && same(one.all, other.all) &&
           std::ranges::equal(one.ambiguous, other.ambiguous, {}, &RuleTag::rule, &RuleTag::rule) &&
           same(one.mentions, other.mentions) && same(one.samples, other.samples);
  }

 private:
  bool same_name(std::string_view one, std::string_view other) const {
    const auto position_in = [](std::span<const Expression> parameters, std::string_view name) {
      return static_cast<size_t>(std::ranges::find(parameters, name, &Expression::text) - parameters.begin());
    };
    const size_t parameter = position_in(old_parameters_, one);
    if (parameter != position_in(new_parameters_, other)) return false;
    if (parameter < old_parameters_.size()) return true;
    const auto found = renamed_.find(one);
    return found != renamed_.end() ? found->second == other : one == other && !new_names_.contains(other);
  }

  template <typename Part>
  bool same(const std::vector<Part>& one, const std::vector<Part>& other) {
    return std::ranges::equal(one, other,
                              [this](const Part& first, const Part& second) { return this->same(first, second); });
  }

  bool same(const Mention& one, const Mention& other) { return same_name(one.name, other.name); }

  static bool same(const Tag& one, const Tag& other) {
    return one.kind == other.kind && one.touched == other.touched && one.options.size() == other.options.size();
  }

  /// Its text may have a token's name in it.
  static bool same(const Sample& one, const Sample& other) {
    return one.tree.has_value() == other.tree.has_value() &&
           std::ranges::count(one.text.text(), '\n') == std::ranges::count(other.text.text(), '\n');
  }

  bool same(const PrecedenceLevel& one, const PrecedenceLevel& other) {
    return one.associativity == other.associativity && same(one.terminals, other.terminals);
  }

  bool same(const Expression& one, const Expression& other) {
    const auto form = [](const Expression& item) {
      return std::tie(item.kind, item.lazy, item.least, item.most, item.flags);
    };
    if (form(one) != form(other) || !same(one.children, other.children)) return false;
    if (one.kind == Expression::Kind::Name) return same_name(one.text, other.text);
    return one.kind == Expression::Kind::Predicate || one.text == other.text;
  }

  bool same(const LexerCommand& one, const LexerCommand& other) {
    const bool names_token = one.kind == LexerCommand::Kind::SetType;
    return one.kind == other.kind &&
           (names_token ? same_name(one.argument, other.argument) : one.argument == other.argument);
  }

  bool same(const Alternative& one, const Alternative& other) {
    return one.label == other.label && one.weight == other.weight &&
           one.dynamic_precedence == other.dynamic_precedence && one.right_associative == other.right_associative &&
           same(one.items, other.items) && same(one.precedence, other.precedence) && same(one.commands, other.commands);
  }

  bool same(const Rule& one, const Rule& other) {
    const auto form = [](const Rule& rule) {
      return std::tie(rule.kind, rule.priority, rule.mode, rule.ignore_case, rule.damaged);
    };
    old_parameters_ = one.parameters;
    new_parameters_ = other.parameters;
    return form(one) == form(other) && same(one.parameters, other.parameters) &&
           same(one.alternatives, other.alternatives);
  }

  const Syntax& before_;
  const Syntax& after_;
  std::map<std::string_view, std::string_view> renamed_;
  std::set<std::string_view> new_names_;
  /// Of the rules being compared.
  std::span<const Expression> old_parameters_;
  std::span<const Expression> new_parameters_;
};

std::multiset<std::string_view> comment_texts(const Syntax& syntax) {
  std::multiset<std::string_view> texts;
  for (const Comment& comment : syntax.comments) {
    if (comment.where.file == kMainFile) texts.insert(syntax.text_at(comment.where));
  }
  return texts;
}

std::set<std::string_view> code_texts(const Syntax& syntax) {
  std::set<std::string_view> texts;
  for (const Location& code : syntax.code) {
    if (code.file == kMainFile) texts.insert(syntax.text_at(code));
  }
  return texts;
}

}  // namespace

Syntax reread(const Syntax& syntax, const Edits& edits) {
  const EditedSource source = edited_source(syntax, edits);
  return read_grammar(source.file, source.options);
}

std::unique_ptr<Language> reload(const Language& language, const Edits& edits, const FileLoader& other_files) {
  const EditedSource source = edited_source(language.syntax(), edits, other_files);
  return std::make_unique<Language>(
      source.file, LoadOptions{.read = source.options, .choices = {.preferred_lexer = language.named_lexer()}});
}

size_t count_errors(const Syntax& syntax) {
  return std::ranges::count(syntax.diagnostics, Severity::Error, &Diagnostic::severity);
}

bool same_grammar(const Syntax& before, const Syntax& after) { return Likeness(before, after).of_grammars(); }

bool same_tags(const Syntax& before, const Syntax& after) { return Likeness(before, after).of_tags(); }

bool is_doc_comment(std::string_view comment) {
  return (comment.starts_with("/**") && !comment.starts_with("/***")) ||
         (comment.starts_with("///") && !comment.starts_with("////"));
}

bool keeps_comments_and_code(const Syntax& before, const Syntax& after, DocComments docs, Actions actions) {
  std::multiset<std::string_view> comments = comment_texts(before);
  if (docs == DocComments::MayGo) std::erase_if(comments, is_doc_comment);
  return std::ranges::includes(comment_texts(after), comments) &&
         (actions == Actions::MayGo || std::ranges::includes(code_texts(after), code_texts(before)));
}

}  // namespace earley::editing
