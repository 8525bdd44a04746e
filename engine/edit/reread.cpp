#include "engine/edit/reread.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace earley::editing {
namespace {

struct EditedSource {
  SharedFile file;
  ReadOptions options;
};

EditedSource edited_source(const Syntax& syntax, const Edits& edits) {
  std::map<std::string, SharedFile> files;
  for (FileId id = 0; id < syntax.files.size(); ++id) {
    const SourceFile& file = *syntax.files[id];
    const bool is_edited = std::ranges::any_of(edits, [&](const TextEdit& edit) { return edit.where.file == id; });
    files.try_emplace(file.path(), is_edited
                                       ? std::make_shared<SourceFile>(file.path(), apply_edits(file.text(), edits, id))
                                       : syntax.files[id]);
  }
  EditedSource source{files.at(syntax.files[kMainFile]->path())};
  source.options.loader = [files = std::move(files)](const std::string& path) {
    const auto found = files.find(path);
    return found == files.end() ? LoadedFile{nullptr, "does not exist"} : LoadedFile{found->second};
  };
  // A sound file must still be told as the same notation when it is next opened.
  if (count_errors(syntax) > 0) source.options.previous = syntax.notation;
  return source;
}

/// Writes a grammar down with numbers in place of its own names, and with no positions.
class Fingerprint {
 public:
  explicit Fingerprint(const Syntax& syntax) : syntax_(syntax) {
    for (const Rule& rule : syntax.rules) numbers_.try_emplace(rule.name, numbers_.size());
  }

  std::string of_grammar() && {
    const Conventions& conventions = syntax_.conventions;
    add(name_of(syntax_.notation), count_errors(syntax_), conventions.bare_names_are_terminals,
        conventions.order_is_precedence, conventions.ignore_case);
    add_name(syntax_.start ? syntax_.start->name : "");
    add_expressions(syntax_.ignored);
    for (const PrecedenceLevel& level : syntax_.precedence) {
      add(static_cast<int>(level.associativity));
      add_expressions(level.terminals);
    }
    for (const Mention& mention : syntax_.mentions) add_name(mention.name);
    for (const Rule& rule : syntax_.rules) add_rule(rule);
    return std::move(text_);
  }

  std::string of_tags() && {
    const Tags tags = read_tags(syntax_);
    add(tags.diagnostics.size());
    for (const Tag& tag : tags.all) add(static_cast<int>(tag.kind), tag.touched, tag.options.size());
    for (const RuleTag& tag : tags.ambiguous) add(tag.rule);
    for (const Mention& mention : tags.mentions) add_name(mention.name);
    for (const Sample& sample : tags.samples)
      add(std::ranges::count(sample.text.text(), '\n'), sample.tree.has_value());
    return std::move(text_);
  }

 private:
  template <typename... Values>
  void add(const Values&... values) {
    ((text_ += fmt::to_string(values), text_ += '\0'), ...);
  }

  void add_name(const std::string& name) {
    const auto parameter = std::ranges::find(parameters_, name, &Expression::text);
    if (parameter != parameters_.end()) return add("parameter", parameter - parameters_.begin());
    const auto number = numbers_.find(name);
    if (number != numbers_.end()) return add("rule", number->second);
    add("name", name);
  }

  void add_expressions(const std::vector<Expression>& expressions) {
    add(expressions.size());
    for (const Expression& expression : expressions) {
      add(static_cast<int>(expression.kind), expression.lazy, expression.least, expression.most, expression.flags);
      if (expression.kind == Expression::Kind::Name) {
        add_name(expression.text);
      } else if (expression.kind != Expression::Kind::Predicate) {
        add(expression.text);
      }
      add_expressions(expression.children);
    }
  }

  void add_rule(const Rule& rule) {
    parameters_ = rule.parameters;
    add(static_cast<int>(rule.kind), rule.priority.value_or(0), rule.mode, rule.damaged, rule.alternatives.size());
    add_expressions(rule.parameters);
    for (const Alternative& alternative : rule.alternatives) {
      add(alternative.label, alternative.weight.value_or(-1), alternative.right_associative);
      add_expressions(alternative.items);
      add_expressions(alternative.precedence);
      for (const LexerCommand& command : alternative.commands) {
        add(static_cast<int>(command.kind));
        command.kind == LexerCommand::Kind::SetType ? add_name(command.argument) : add(command.argument);
      }
    }
  }

  const Syntax& syntax_;
  std::unordered_map<std::string_view, size_t> numbers_;
  std::span<const Expression> parameters_;
  std::string text_;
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

std::unique_ptr<Language> reload(const Syntax& syntax, const Edits& edits, std::optional<LexerKind> preferred_lexer) {
  const EditedSource source = edited_source(syntax, edits);
  return std::make_unique<Language>(source.file,
                                    LoadOptions{.read = source.options, .preferred_lexer = preferred_lexer});
}

size_t count_errors(const Syntax& syntax) {
  return std::ranges::count(syntax.diagnostics, Severity::Error, &Diagnostic::severity);
}

bool same_grammar(const Syntax& before, const Syntax& after) {
  return Fingerprint(before).of_grammar() == Fingerprint(after).of_grammar();
}

bool same_tags(const Syntax& before, const Syntax& after) {
  return Fingerprint(before).of_tags() == Fingerprint(after).of_tags();
}

bool keeps_comments_and_code(const Syntax& before, const Syntax& after) {
  return std::ranges::includes(comment_texts(after), comment_texts(before)) &&
         std::ranges::includes(code_texts(after), code_texts(before));
}

}  // namespace earley::editing
