#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>

#include "engine/notations/nearley/javascript/tokens.h"
#include "engine/syntax/file_loader.h"

namespace earley::nearley {

/// Of one JavaScript file that a grammar imports.
inline constexpr size_t kMaxModuleBytes = size_t{1} << 20;

/// A run of tokens in one module.
struct Code {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t module = 0;

  bool empty() const { return begin >= end; }
  Code from(uint32_t first) const { return {first, end, module}; }
  Code part(uint32_t first, uint32_t limit) const { return {first, std::min(limit, end), module}; }
};

struct FunctionCode {
  std::vector<Code> parameters;
  /// With its braces, if it has any.
  Code body;
};

/// What a name at the top of a module stands for.
struct Binding {
  /// An expression or a function. For an import, the text that names the module.
  Code code;
  bool is_import = false;
  /// It is this member of that, as in `const {member} = …`. Or empty.
  std::string_view member;
};

/// A place where code may change what a name stands for.
struct Change {
  /// The name.
  Code subject;
  /// The member that is assigned or called. Empty for any other change.
  std::string_view member;
  /// Starts with what is assigned, if anything is.
  Code value;
  /// It is only handed to a function.
  bool is_passed = false;
};

struct Module {
  FileId file = kMainFile;
  std::map<std::string_view, Binding> names;
  /// `module.exports` itself has the empty name.
  std::map<std::string_view, Binding> exports;
  std::multimap<std::string_view, Change> changes;
};

/// The JavaScript of a grammar and of the files that it imports, as tokens and top-level names. None of it is run.
class Program {
 public:
  /// The first module is the grammar's own. Files that it loads join `syntax`.
  Program(Syntax& syntax, FileLoader loader);

  /// The code of a `@{% %}` block.
  void add_statements(Location where);
  /// A postprocessor.
  Code add_expression(Location where);

  /// Past the end it is an empty sign.
  const CodeToken& at(Code code, uint32_t index) const { return index < code.end ? tokens_[index] : nothing_; }
  const CodeToken& first(Code code) const { return at(code, code.begin); }
  /// Between the bracket at `index` and its partner.
  Code inside(Code code, uint32_t index) const { return code.part(index + 1, tokens_[index].last); }
  Location where(Code code) const;

  std::vector<Code> split_at_commas(Code code) const;
  /// The expression that `code` starts with: up to a comma, a semicolon or the next statement.
  Code first_expression(Code code) const;
  /// If `code` starts with a function.
  std::optional<FunctionCode> function_at(Code code) const;
  /// Whether the name is in the code, other than as a member.
  bool mentions(Code code, std::string_view name) const;
  /// The same for all code of the grammar's own.
  bool mentions(std::string_view name) const { return own_names_.contains(name); }

  size_t module_count() const { return modules_.size(); }
  const Module& module(uint32_t index) const { return modules_[index]; }
  /// The module that a relative path names, or kNone.
  uint32_t import(const std::string& name, Location where);

 private:
  Code add_code(Location where, uint32_t module);
  void read_statements(Code code);
  uint32_t read_declarations(Code code, bool is_exported);
  uint32_t read_import(Code code);
  void read_members(Code list, Binding whole, std::string_view renames, std::map<std::string_view, Binding>& names);
  uint32_t read_assignment(Code code);
  void note_change(Code code, bool is_in_parentheses);

  Syntax& syntax_;
  FileLoader loader_;
  /// Deques, since modules are loaded while others are in use.
  std::deque<CodeToken> tokens_;
  CodeToken nothing_;
  std::deque<Module> modules_ = std::deque<Module>(1);
  std::map<std::string, uint32_t> modules_by_path_;
  std::unordered_set<std::string_view> own_names_;
};

}  // namespace earley::nearley
