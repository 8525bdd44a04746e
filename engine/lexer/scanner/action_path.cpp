#include "engine/lexer/scanner/action_path.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "engine/lexer/scanner/code_value.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

/// Statements and expressions inside each other, through all calls.
constexpr size_t kDeepestPath = 400;

bool is_written_as_macro(std::string_view name) {
  return name.size() > 1 && std::ranges::none_of(name, is_lower) && name != "ECHO" && !name.starts_with("YY") &&
         name.find("ASSERT") == std::string_view::npos;
}

/// By its name, such as `yyerror` or `driver.error`.
bool reports_an_error(const CodeNode& call) {
  std::string name(last_name_of(call.text));
  std::ranges::transform(name, name.begin(), to_lower);
  const auto starts_name = [&](std::string_view verb) { return name.starts_with(verb); };
  const auto warns = [](const CodeNode& part) { return part.text.find("arning") != std::string::npos; };
  constexpr auto kOtherVerbs =
      std::to_array<std::string_view>({"check", "clear", "get", "has", "is", "reset", "set", "str"});
  return (name.ends_with("error") || name.ends_with("errorf") || name.ends_with("fatal")) && !call.parts.empty() &&
         std::ranges::none_of(kOtherVerbs, starts_name) && std::ranges::none_of(call.parts, warns);
}

class PathFollower {
 public:
  PathFollower(const ScannerProgram& program, ScannerAction action, const Situation& situation, Ways& ways,
               PathAllowance& allowance)
      : program_(program),
        action_(action),
        situation_(situation),
        ways_(ways),
        allowance_(allowance),
        condition_(situation.condition ? Value::of(*situation.condition, Needs::kCondition)
                                       : Value::unknown(Needs::kCondition)),
        stack_(situation.stack),
        length_(situation.length) {}

  FollowedPath follow() && {
    Flow flow = action_.kind == ScannerAction::Kind::Match ? run(program_.code().user_action) : Flow::Next;
    if (flow == Flow::Next) flow = run(*action_.code);
    if (flow == Flow::Return && !is_over_ && action_.kind != ScannerAction::Kind::Function) give(returned_);
    heed_unknown_calls();
    if (is_error_certain_ && (outcome_.result == Result::Nothing || outcome_.result == Result::End))
      outcome_.result = Result::Failure;
    // At the end of the input, an action that changes nothing would only run again.
    if (action_.kind == ScannerAction::Kind::End && outcome_.result == Result::Nothing && outcome_.moves.empty())
      outcome_.result = Result::End;
    return {std::move(outcome_), needs_, is_error_certain_ || writes_to_errors_};
  }

 private:
  using Kind = CodeNode::Kind;
  using Result = ActionOutcome::Result;
  using Value = CodeValue;
  enum class Flow : uint8_t { Next, Break, Continue, Return };

  static bool matters(const CodeNode& node) { return (node.traits & CodeTraits::kMatters) != 0; }

  void finish(Result result, SymbolId terminal = kNone) {
    if (std::exchange(is_over_, true)) return;
    outcome_.result = result;
    outcome_.terminal = terminal;
    outcome_.is_unfollowed |= result == Result::SomeToken;
  }

  void doubt_result() { outcome_.is_unfollowed = outcome_.may_return_any = true; }

  /// For a value that the outcome depends on.
  std::optional<int64_t> need(const Value& value) {
    needs_ |= value.needs;
    return value.is_number() ? std::optional(value.number) : std::nullopt;
  }

  /// Conditions tend to test for the special case, so the way on which they fail comes first.
  bool decide(const Value& condition) {
    needs_ |= condition.needs;
    const std::optional<bool> truth = condition.truth();
    return truth ? *truth : !is_over_ && ways_.takes_detour();
  }

  /// Returns whether the path goes on. The caller leaves the level again.
  bool enter_level() {
    ++allowance_.spent;
    if (++depth_ > kDeepestPath || allowance_.is_spent()) finish(Result::SomeToken);
    return !is_over_;
  }

  // Statements.

  Flow run(const CodeNode& statement) {
    const Flow flow = enter_level() ? run_entered(statement) : Flow::Return;
    --depth_;
    return is_over_ ? Flow::Return : flow;
  }

  Flow run_entered(const CodeNode& statement) {
    switch (statement.kind) {
      case Kind::Block: return run_all(statement.parts);
      case Kind::If: return run_if(statement);
      case Kind::Switch: return run_switch(statement);
      case Kind::Loop: return run_loop(statement);
      case Kind::Break: return Flow::Break;
      case Kind::Continue: return Flow::Continue;
      case Kind::Case: return Flow::Next;
      case Kind::Throw: finish(Result::Failure); return Flow::Return;
      case Kind::Return:
        returned_ = statement.parts.empty() ? Value::of(0) : value_of(statement.parts[0], true);
        return Flow::Return;
      case Kind::Declare: {
        const Value value = statement.parts.empty() ? Value::unknown() : value_of(statement.parts[0]);
        locals_.emplace_back(statement.text, value);
        return Flow::Next;
      }
      default: run_expression(statement); return Flow::Next;
    }
  }

  Flow run_all(std::span<const CodeNode> statements) {
    for (const CodeNode& statement : statements) {
      if (const Flow flow = run(statement); flow != Flow::Next) return flow;
    }
    return Flow::Next;
  }

  /// For code that makes no difference, and may or may not run.
  Flow pass_over(std::span<const CodeNode> code, uint64_t needs) {
    for (const CodeNode& part : code) {
      walk_code(part, [&](const CodeNode& node) {
        ++allowance_.spent;
        const bool changes =
            node.kind == Kind::Assign || node.kind == Kind::Step || (node.kind == Kind::Unary && node.text == "&");
        if (changes) store(node.parts[0], Value::unknown(needs | Needs::kText));
      });
    }
    return Flow::Next;
  }

  Flow run_if(const CodeNode& choice) {
    std::span<const CodeNode> rest = choice.parts;
    for (; rest.size() > 1; rest = rest.subspan(2)) {
      const Value condition = value_of(rest[0]);
      if (!condition.truth() && std::ranges::none_of(rest.subspan(1), matters))
        return pass_over(rest.subspan(1), condition.needs);
      if (decide(condition)) return run(rest[1]);
    }
    return run_all(rest);
  }

  Flow run_switch(const CodeNode& choice) {
    const Value value = comparable(value_of(choice.parts[0]));
    const std::span<const CodeNode> body = choice.parts[1].parts;
    if (!value.truth() && !matters(choice)) return pass_over(body, value.needs);
    size_t taken = body.size();
    for (size_t index = 0; index < body.size(); ++index) {
      if (body[index].kind != Kind::Case) continue;
      const bool is_default = body[index].parts.empty();
      if (!is_default && !decide(apply_binary("==", value, value_of(body[index].parts[0])))) continue;
      taken = index;
      if (!is_default) break;
    }
    const Flow flow = run_all(body.subspan(taken));
    return flow == Flow::Break ? Flow::Next : flow;
  }

  /// How often a loop goes round on an unknown condition is not known. One round, with its variables unknown, stands
  /// for all.
  Flow run_loop(const CodeNode& loop) {
    for (bool is_tested = loop.number == 0;; is_tested = true) {
      const Value condition = is_tested ? value_of(loop.parts[0]) : Value::of(1);
      const bool is_known = condition.truth().has_value();
      if (!is_known) {
        pass_over(loop.parts, condition.needs);
        outcome_.is_unfollowed |= (loop.traits & CodeTraits::kActs) != 0;
        if (!matters(loop)) return Flow::Next;
      }
      if (!decide(condition)) return Flow::Next;
      const uint32_t questions = ways_.questions();
      const Flow flow = run(loop.parts[1]);
      if (flow == Flow::Return || flow == Flow::Break) return flow == Flow::Break ? Flow::Next : flow;
      value_of(loop.parts[2]);
      if (!is_known) return pass_over(loop.parts, condition.needs);
      // With a condition that always holds, it is the body that ends the loop.
      const bool is_endless = loop.parts[0].kind == Kind::Number && loop.parts[0].number != 0;
      if (is_endless && ways_.questions() > questions) {
        outcome_.is_unfollowed = true;
        return pass_over(loop.parts, Needs::kText);
      }
    }
  }

  void run_expression(const CodeNode& statement) {
    value_of(statement);
    if (program_.is_javascript() || (statement.kind != Kind::Name && statement.kind != Kind::Call)) return;
    if (program_.builtin(statement.text) != Builtin::None || program_.function(statement.text) != nullptr ||
        reports_an_error(statement))
      return;
    const bool is_macro = is_written_as_macro(statement.text);
    has_unknown_macro_ |= is_macro;
    for (const CodeNode& argument : statement.parts) {
      if (argument.kind != Kind::Name) continue;
      if (const std::optional<uint32_t> condition = program_.condition_named(argument.text)) {
        outcome_.is_unfollowed = true;
        move_to(Value::of(*condition), ways_.takes_detour() ? ScannerMove::Kind::Begin : ScannerMove::Kind::Push);
      } else if (const std::optional<int64_t> token =
                     is_macro ? program_.token_or_stem(argument.text) : program_.constant(argument.text);
                 token >= ScannerProgram::kFirstToken) {
        handed_over_ = program_.terminal_numbered(*token);
        is_handed_to_macro_ = is_macro;
      }
    }
  }

  /// A macro from a header may return a token, and a function may hand it to a push parser.
  void heed_unknown_calls() {
    const bool gives_nothing = outcome_.result == Result::Nothing;
    if (has_unknown_macro_ && gives_nothing) doubt_result();
    if (handed_over_ == kNone || handed_over_ == outcome_.terminal || !(gives_nothing || is_handed_to_macro_)) return;
    doubt_result();
    if (ways_.takes_detour()) return;
    outcome_.result = Result::Token;
    outcome_.terminal = handed_over_;
  }

  /// Returns a value to the parser.
  void give(const Value& returned) {
    const Value value = comparable(returned);
    needs_ |= value.needs;
    if (value.kind == Value::Kind::Error) return finish(Result::Failure);
    if (program_.is_javascript() && value.truth() == false) return finish(Result::Nothing);
    if (value.is_number() && value.number <= 0) return finish(Result::End);
    const bool is_text = program_.is_javascript() && value.kind == Value::Kind::Text;
    const bool is_known = is_text || (value.is_number() && !program_.is_javascript() &&
                                      (value.number <= UINT8_MAX || value.number >= ScannerProgram::kInvalidToken));
    const bool is_likely = value.kind == Value::Kind::Unknown && value.number != 0;
    if (!is_known && !is_likely) return finish(Result::SomeToken);
    if (is_likely) doubt_result();
    const SymbolId terminal =
        is_text ? program_.terminal_spelled(value.text) : program_.terminal_numbered(value.number);
    finish(terminal == kNone ? Result::Stray : Result::Token, terminal);
  }

  // Expressions.

  Value value_of(const CodeNode& node, bool is_returned = false) {
    const Value value = enter_level() ? value_of_entered(node, is_returned) : Value::unknown();
    --depth_;
    return value;
  }

  Value value_of_entered(const CodeNode& node, bool is_returned) {
    switch (node.kind) {
      case Kind::Number: return Value::of(node.number);
      case Kind::Text: return {Value::Kind::Text, 0, node.text};
      case Kind::Name: return value_named(node.text);
      case Kind::Call: return call(node, is_returned);
      case Kind::Unary: return value_of_unary(node);
      case Kind::Binary: return value_of_binary(node);
      case Kind::Choose: return value_of_choice(node, is_returned);
      case Kind::Assign:
      case Kind::Step: return assign(node);
      case Kind::Index: {
        const Value row = value_of(node.parts[0]);
        return element(row, value_of(node.parts[1]));
      }
      case Kind::Unreadable: finish(Result::SomeToken); return {};
      default:
        for (const CodeNode& part : node.parts) value_of(part);
        return {};
    }
  }

  Value* local(std::string_view name) {
    for (size_t index = locals_.size(); index > first_local_; --index) {
      if (locals_[index - 1].first == name) return &locals_[index - 1].second;
    }
    return nullptr;
  }

  Value value_named(std::string_view path) {
    if (const Value* value = local(path)) return *value;
    const std::string_view name = last_name_of(path);
    if (name == "yytext") return {Value::Kind::Match};
    if (name == "yyleng" || path == "yytext.length") return match_length();
    if (name == "YY_START" || name == "YYSTATE") return shown(condition_);
    if (path == "REJECT") finish(Result::Reject);
    writes_to_errors_ |= name == "stderr" || name == "cerr";
    if (const std::optional<int64_t> number = program_.constant(path)) return Value::of(*number);
    const uint32_t variable = program_.variable_at(path);
    if (variable == kNone) return {};
    const uint64_t needs = uint64_t{1} << (Needs::kFirstVariable + variable);
    uint32_t value = variable < situation_.variables.size() ? situation_.variables[variable] : kUnknownValue;
    for (const ScannerMove& move : outcome_.moves) {
      if (move.kind == ScannerMove::Kind::Set && move.variable == variable) value = move.value;
    }
    return value == kUnknownValue ? Value::unknown(needs) : Value::of(static_cast<int32_t>(value), needs);
  }

  Value match_length() const {
    return situation_.text ? Value::of(length_, Needs::kText) : Value::unknown(Needs::kText);
  }

  /// Jison calls its start conditions by their names.
  Value shown(const Value& condition) const {
    if (!program_.is_javascript() || !condition.is_number()) return condition;
    return {Value::Kind::Text, 0, program_.definition().conditions[condition.number], condition.needs};
  }

  /// With a part of the match as its text.
  Value text_of(const Value& value) const {
    if (value.kind != Value::Kind::Match) return value;
    const uint64_t needs = value.needs | Needs::kText;
    if (!situation_.text || is_match_changed_ || value.number < 0 || value.number > length_)
      return Value::unknown(needs);
    return {Value::Kind::Text, 0, situation_.text->substr(0, length_).substr(value.number), needs};
  }

  /// Only JavaScript compares strings by their text.
  Value comparable(const Value& value) const { return program_.is_javascript() ? text_of(value) : value; }

  Value element(const Value& row, const Value& index) const {
    if (row.kind == Value::Kind::Match && index.is_number() && row.number + index.number == 0 &&
        !program_.is_javascript()) {
      const uint64_t needs = row.needs | index.needs | Needs::kFirstByte;
      return situation_.first_byte && !is_first_byte_changed_ ? Value::of(*situation_.first_byte, needs)
                                                              : Value::unknown(needs);
    }
    const Value text = text_of(row);
    const uint64_t needs = text.needs | index.needs;
    if (text.kind != Value::Kind::Text || !index.is_number() || index.number < 0 ||
        index.number > std::ssize(text.text))
      return Value::unknown(needs);
    const std::string_view byte = text.text.substr(index.number, 1);
    if (!program_.is_javascript()) return Value::of(byte.empty() ? 0 : static_cast<unsigned char>(byte[0]), needs);
    return std::ranges::all_of(text.text, is_ascii) ? Value{Value::Kind::Text, 0, byte, needs} : Value::unknown(needs);
  }

  Value value_of_unary(const CodeNode& node) {
    const Value value = value_of(node.parts[0]);
    if (node.text == "&" && node.parts[0].kind == Kind::Name) store(node.parts[0], {});
    return node.text == "*" ? element(value, Value::of(0)) : apply_unary(node.text, comparable(value));
  }

  Value value_of_binary(const CodeNode& node) {
    const Value left = comparable(value_of(node.parts[0]));
    if (node.text == ",") return value_of(node.parts[1]);
    if (node.text != "&&" && node.text != "||")
      return apply_binary(node.text, left, comparable(value_of(node.parts[1])));
    // The truth that settles it.
    const bool settling = node.text == "||";
    const bool is_open = !left.truth() && !matters(node.parts[1]);
    if (!is_open && (matters(node.parts[1]) ? decide(left) : left.truth()) == settling) {
      return program_.is_javascript() ? left : Value::of(settling ? 1 : 0, left.needs);
    }
    const Value right = comparable(value_of(node.parts[1]));
    const uint64_t needs = left.needs | right.needs;
    if (is_open) pass_over(std::span(node.parts).subspan(1), left.needs);
    if (!right.truth() || (is_open && right.truth() != settling)) return Value::unknown(needs);
    if (program_.is_javascript() && !right.is_number())
      return is_open ? Value::unknown(needs) : Value{right.kind, 0, right.text, needs};
    return Value::of(right.truth() == true ? 1 : 0, needs);
  }

  Value value_of_choice(const CodeNode& node, bool is_returned) {
    const Value condition = value_of(node.parts[0]);
    if (condition.truth() || is_returned || (node.traits & (CodeTraits::kMatters | CodeTraits::kNames)) != 0) {
      return value_of(node.parts[decide(condition) ? 1 : 2], is_returned);
    }
    pass_over(std::span(node.parts).subspan(1), condition.needs);
    return Value::unknown(condition.needs | Needs::kText);
  }

  Value assign(const CodeNode& node) {
    const CodeNode& target = node.parts[0];
    const Value operand = node.kind == Kind::Step ? Value::of(1) : value_of(node.parts[1]);
    const Value before = node.text.empty() && target.kind == Kind::Name ? Value{} : value_of(target);
    const Value after = node.text.empty() ? operand : apply_binary(node.text, before, operand);
    store(target, after);
    return node.kind == Kind::Step ? before : after;
  }

  void store(const CodeNode& target, const Value& value) {
    const bool is_element = target.kind == Kind::Index || target.kind == Kind::Unary;
    if (last_name_of(is_element ? target.parts[0].text : target.text) == "yytext") {
      is_match_changed_ = true;
      is_first_byte_changed_ |=
          target.kind != Kind::Index || (target.parts[1].kind == Kind::Number && target.parts[1].number == 0);
    }
    if (target.kind != Kind::Name) return;
    if (Value* own = local(target.text)) {
      *own = value;
    } else if (const uint32_t variable = program_.variable_at(target.text); variable != kNone) {
      set(variable, value);
    } else if (program_.is_javascript()) {
      locals_.emplace_back(target.text, value);
    }
  }

  void set(uint32_t variable, const Value& value) {
    if (!program_.variables()[variable].is_kept) return;
    const std::optional<int64_t> number = need(value);
    std::erase_if(outcome_.moves, [&](const ScannerMove& move) {
      return move.kind == ScannerMove::Kind::Set && move.variable == variable;
    });
    outcome_.moves.push_back({ScannerMove::Kind::Set,
                              number && *number <= INT32_MAX ? static_cast<uint32_t>(*number) : kUnknownValue,
                              variable});
  }

  // Calls.

  Value call(const CodeNode& node, bool is_returned) {
    const Builtin builtin = program_.builtin(node.text);
    std::vector<Value> arguments;
    arguments.reserve(node.parts.size() + 2);
    for (const CodeNode& part : node.parts)
      arguments.push_back(value_of(part, is_returned && builtin == Builtin::Cast));
    if (is_over_) return {};
    if (builtin != Builtin::None) {
      arguments.resize(std::max<size_t>(2, arguments.size()));
      return builtin == Builtin::Top && program_.is_javascript() && !node.parts.empty()
                 ? Value{}
                 : call_builtin(builtin, arguments[0], arguments[1]);
    }
    if (const std::optional<int64_t> token = program_.constant(node.text)) return Value::of(*token);
    if (reports_an_error(node)) is_error_certain_ = true;
    const ScannerCode::Function* function = program_.function(node.text);
    if (function != nullptr) {
      // The branches of a function that knows nothing of the scanner would only multiply the paths.
      const uint8_t traits = function->body.traits;
      const bool is_plain = (traits & CodeTraits::kBranches) == 0 || is_returned;
      if ((traits & (CodeTraits::kActs | CodeTraits::kNames)) != 0 || (is_plain && !reports_an_error(node)))
        return enter(*function, arguments);
    } else {
      call_unknown(node);
    }
    if (reports_an_error(node) || node.text == "fprintf") return {Value::Kind::Error};
    const auto is_token = [&](const Value& value) {
      return value.is_number() && value.number >= ScannerProgram::kFirstToken;
    };
    if (std::ranges::count_if(arguments, is_token) == 1)
      return {.number = std::ranges::find_if(arguments, is_token)->number};
    if (arguments.empty() || !is_returned) return {};
    const bool is_character = arguments[0].is_number() && program_.terminal_numbered(arguments[0].number) != kNone;
    return {.number = is_character ? arguments[0].number : 0, .needs = arguments[0].needs & Needs::kFirstByte};
  }

  void call_unknown(const CodeNode& node) {
    const auto overloaded = program_.code().functions.find(last_name_of(node.text));
    if (overloaded != program_.code().functions.end()) outcome_.is_unfollowed |= (node.traits & CodeTraits::kActs) != 0;
    for (uint32_t variable = 0; variable < program_.variables().size(); ++variable) {
      if (program_.exposes(node, program_.variables()[variable])) set(variable, {});
    }
  }

  Value enter(const ScannerCode::Function& function, std::span<const Value> arguments) {
    if (calls_ == ScannerProgram::kDeepestCall) {
      outcome_.is_unfollowed |= (function.body.traits & CodeTraits::kActs) != 0;
      return {};
    }
    const size_t callers_first = std::exchange(first_local_, locals_.size());
    for (size_t index = 0; index < function.parameters.size(); ++index) {
      locals_.emplace_back(function.parameters[index], index < arguments.size() ? arguments[index] : Value{});
    }
    ++calls_;
    const Value result = run(function.body) == Flow::Return ? returned_ : Value{};
    --calls_;
    locals_.resize(std::exchange(first_local_, callers_first));
    return result;
  }

  Value call_builtin(Builtin builtin, const Value& first, const Value& second) {
    switch (builtin) {
      case Builtin::Begin: move_to(first, ScannerMove::Kind::Begin); break;
      case Builtin::Push: move_to(first, ScannerMove::Kind::Push); break;
      case Builtin::Pop: pop(); break;
      case Builtin::Top: return program_.is_javascript() ? shown(condition_) : top();
      case Builtin::Less: keep(first); break;
      case Builtin::More: outcome_.keeps_text = true; break;
      case Builtin::Unput: put_back(text_of(first)); break;
      case Builtin::Input: return read_byte();
      case Builtin::Terminate: finish(Result::End); break;
      case Builtin::Reject: finish(Result::Reject); break;
      // What an `#include` brings is not read, so there is nothing to come back from either.
      case Builtin::ChangeInput: outcome_.is_unfollowed |= action_.kind == ScannerAction::Kind::Match; break;
      case Builtin::Text: return {Value::Kind::Match};
      case Builtin::Length: return match_length();
      case Builtin::StringLength: {
        const Value text = text_of(first);
        return text.kind == Value::Kind::Text
                   ? Value::of(std::ssize(text.text.substr(0, text.text.find('\0'))), text.needs)
                   : Value::unknown(text.needs);
      }
      case Builtin::Compare:
      case Builtin::CompareAnyCase: return compare(text_of(first), text_of(second), builtin == Builtin::CompareAnyCase);
      case Builtin::Cast: return first;
      case Builtin::Exit:
        outcome_.is_unfollowed |= first.truth() == false;
        finish(first.truth() == false ? Result::End : Result::Failure);
        break;
      case Builtin::None: break;
    }
    return {};
  }

  static Value compare(const Value& one, const Value& other, bool ignores_case) {
    const uint64_t needs = one.needs | other.needs;
    if (one.kind != Value::Kind::Text || other.kind != Value::Kind::Text) return Value::unknown(needs);
    const auto folded = [&](char c) { return static_cast<unsigned char>(ignores_case ? to_lower(c) : c); };
    if (std::ranges::equal(one.text, other.text, {}, folded, folded)) return Value::of(0, needs);
    return Value::of(std::ranges::lexicographical_compare(one.text, other.text, {}, folded, folded) ? -1 : 1, needs);
  }

  void move_to(const Value& target, ScannerMove::Kind kind) {
    std::optional<int64_t> condition = need(target);
    if (target.kind == Value::Kind::Text) condition = program_.condition_named(target.text);
    if (!condition || *condition < 0 || *condition >= std::ssize(program_.definition().conditions)) {
      outcome_.is_unfollowed = true;
      condition = 0;
    }
    if (kind == ScannerMove::Kind::Push) pushed_.push_back(condition_);
    condition_ = Value::of(*condition, target.needs);
    outcome_.moves.push_back({kind, static_cast<uint32_t>(*condition)});
  }

  Value top() const {
    if (!pushed_.empty()) return pushed_.back();
    return situation_.text ? Value::of(situation_.stacks->top(stack_), Needs::kText) : Value::unknown(Needs::kText);
  }

  void pop() {
    condition_ = top();
    outcome_.moves.push_back({ScannerMove::Kind::Pop});
    if (!pushed_.empty()) return pushed_.pop_back();
    if (situation_.text) stack_ = situation_.stacks->popped(stack_);
  }

  void keep(const Value& length) {
    const std::optional<int64_t> bytes = need(length);
    if (!bytes || *bytes < 0 || (situation_.text && *bytes > length_)) {
      outcome_.is_unfollowed = true;
      return;
    }
    outcome_.length = length_ = static_cast<uint32_t>(*bytes);
  }

  uint32_t bytes_taken() const { return outcome_.length == kNone ? length_ : outcome_.length; }

  Value read_byte() {
    needs_ |= Needs::kText;
    if (!situation_.text) return Value::unknown(Needs::kText);
    const std::string_view byte = situation_.text->substr(bytes_taken(), 1);
    outcome_.length = bytes_taken() + static_cast<uint32_t>(byte.size());
    allowance_.bytes_read = std::max(allowance_.bytes_read, outcome_.length);
    if (program_.is_javascript()) return {Value::Kind::Text, 0, byte, Needs::kText};
    return Value::of(byte.empty() ? 0 : static_cast<unsigned char>(byte[0]), Needs::kText);
  }

  /// Only text that was just read can be followed.
  void put_back(const Value& value) {
    needs_ |= value.needs | Needs::kText;
    const auto byte = static_cast<char>(value.number);
    const std::string_view text = value.is_number() ? std::string_view(&byte, 1) : value.text;
    const bool is_known = value.is_number() || value.kind == Value::Kind::Text;
    if (situation_.text && is_known && situation_.text->substr(0, bytes_taken()).ends_with(text)) {
      outcome_.length = bytes_taken() - static_cast<uint32_t>(text.size());
    } else {
      outcome_.is_unfollowed = true;
    }
  }

  const ScannerProgram& program_;
  ScannerAction action_;
  const Situation& situation_;
  Ways& ways_;
  PathAllowance& allowance_;

  ActionOutcome outcome_;
  uint64_t needs_ = 0;
  bool is_over_ = false;
  size_t depth_ = 0;
  size_t calls_ = 0;

  std::vector<std::pair<std::string_view, Value>> locals_;
  /// Those before it are a caller's.
  size_t first_local_ = 0;
  Value returned_;

  Value condition_;
  /// On top of `stack_`.
  std::vector<Value> pushed_;
  uint32_t stack_;
  /// `yyleng`.
  uint32_t length_;
  bool is_match_changed_ = false;
  bool is_first_byte_changed_ = false;

  bool is_error_certain_ = false;
  bool writes_to_errors_ = false;
  bool has_unknown_macro_ = false;
  /// A token that was given to a function or macro that is not defined here.
  SymbolId handed_over_ = kNone;
  bool is_handed_to_macro_ = false;
};

}  // namespace

FollowedPath follow_path(const ScannerProgram& program, ScannerAction action, const Situation& situation, Ways& ways,
                         PathAllowance& allowance) {
  return PathFollower(program, action, situation, ways, allowance).follow();
}

}  // namespace earley::inline lexer
