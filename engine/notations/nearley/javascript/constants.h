#pragma once

#include <map>
#include <memory>
#include <span>

#include "engine/notations/nearley/javascript/program.h"

namespace earley::nearley {

/// Tokens, list items and bytes of text that the constants of one grammar may come to.
inline constexpr size_t kMaxConstantSteps = 2'000'000;

/// What an expression stands for, as far as that shows without running it.
struct Value {
  enum class Kind : uint8_t {
    Unknown,
    Text,
    Regex,
    /// A number, `true`, `false` or `null`, as in `text`.
    Scalar,
    List,
    Record,
    Function,
    /// A file of the program, whose number is in `code`.
    Module,
    /// Something of JavaScript's or moo's, with its path in `text`: "Object.assign", "moo".
    Library,
    /// What a function of moo's returns. `text` has its path, and `items` the arguments.
    Moo,
  };

  Kind kind = Kind::Unknown;
  std::string text;
  /// Of a Regex. For `moo.keywords`: "toLowerCase" or "toUpperCase", if a function applies that first.
  std::string flags;
  Location where;
  Code code;
  std::shared_ptr<const std::vector<Value>> shared_items;
  /// In a Record.
  std::string key;
  Location key_where;

  std::span<const Value> items() const { return shared_items ? *shared_items : std::span<const Value>(); }
  /// Of a Record, or null.
  const Value* find(std::string_view name) const;
  bool is_true() const;
};

/// With its ASCII letters as "toLowerCase" or "toUpperCase" leaves them. Any other method changes nothing.
std::string with_case(std::string_view text, std::string_view method);

/// Folds the constants that lexers are made of: texts, regexes, lists and records, the names that stand for them, and
/// the few library functions that put them together.
class Constants {
 public:
  explicit Constants(Program& program) : program_(program) {}

  const Program& program() const { return program_; }
  Value of(Code expression);
  Value of_name(std::string_view name, uint32_t module = 0);
  Value member_of(const Value& object, std::string_view name);

 private:
  Value read_operand(Code& code);
  Value read_primary(Code& code);
  Value read_list(Code inside);
  Value read_record(Code inside);
  Value of_binding(const Binding& binding);
  Value of_import(const Value& name);
  Value call(const Value& function, const Value& arguments);
  Value call_library(const std::string& path, const Value& arguments);
  Value call_method(const Value& object, std::string_view name, const Value& arguments);
  Value call_function(const Value& function, std::span<const Value> arguments);
  bool spend(size_t steps) { return (steps_ += steps) <= kMaxConstantSteps; }

  Program& program_;
  std::map<std::pair<uint32_t, std::string_view>, Value> names_;
  /// The parameters of the function in hand.
  std::map<std::string_view, Value> locals_;
  size_t steps_ = 0;
  size_t depth_ = 0;
};

}  // namespace earley::nearley
