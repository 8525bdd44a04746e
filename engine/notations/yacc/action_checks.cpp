#include "engine/notations/yacc/action_checks.h"

#include <fmt/core.h>

#include "engine/frontend/refusals.h"
#include "engine/notations/yacc/source.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::yacc {

namespace {

/// What an action can refer to: the rule, or one of the alternative's symbols and actions.
struct Value {
  /// Empty for an action.
  std::string_view name;
  /// From `[label]`. It hides the name.
  std::string_view label;
  bool is_typed = false;
  /// Of an action.
  Span code;
};

/// `$<type>target` or `@target`.
struct Reference {
  Span whole;
  bool is_location = false;
  bool has_type = false;
  std::string_view target;
};

std::optional<Reference> reference_at(std::string_view text, uint32_t offset) {
  Reference reference{{offset, offset}, text[offset] == '@'};
  std::string_view rest = text.substr(offset + 1);
  if (!reference.is_location && rest.starts_with('<')) {
    size_t close = 0;
    do {
      close = rest.find_first_of(">\n", close + 1);
    } while (close < rest.size() && rest[close] == '>' && (rest[close - 1] == '-' || rest.substr(close, 2) == ">>"));
    if (close >= rest.size() || rest[close] != '>') return std::nullopt;
    rest.remove_prefix(close + 1);
    reference.has_type = true;
  }
  const auto run_from = [&](size_t begin, auto test) {
    return static_cast<size_t>(std::find_if_not(rest.begin() + static_cast<ptrdiff_t>(begin), rest.end(), test) -
                               rest.begin());
  };
  size_t length = 0;
  if (rest.starts_with('$')) {
    length = 1;
  } else if (const size_t sign = rest.starts_with('-') ? 1 : 0; run_from(sign, is_digit) > sign) {
    length = run_from(sign, is_digit);
  } else if (rest.starts_with('[')) {
    const size_t end = run_from(1, continues_identifier);
    length = end > 1 && !is_digit(rest[1]) && rest.substr(end, 1) == "]" ? end + 1 : 0;
  } else if (!rest.empty() && starts_identifier(rest[0]) && is_ascii(rest[0])) {
    // What follows a dot or a dash is the code's own.
    length = std::max<size_t>(1, run_from(0, is_name_part));
  }
  if (length == 0) return std::nullopt;
  reference.target = rest.substr(0, length);
  reference.whole.end = static_cast<uint32_t>(rest.data() + length - text.data());
  return reference;
}

class ActionChecker {
 public:
  ActionChecker(const Syntax& syntax, const DeclaredSymbols& declared, std::vector<Diagnostic>& diagnostics)
      : details_(details_of(syntax)),
        declared_(declared),
        text_(syntax.files[kMainFile]->text()),
        diagnostics_(diagnostics),
        needs_types_(declared.has_types()) {}

  void check(const Rule& rule, const Alternative& alternative) {
    const auto is_predicate = [](const Expression& item) { return item.kind == Expression::Kind::Predicate; };
    if (std::ranges::any_of(alternative.items, is_predicate)) return;
    find_values(rule, alternative);
    for (size_t index = 1; index < values_.size(); ++index) {
      const Span code = values_[index].code;
      const std::string_view up_to_end = text_.substr(0, code.end);
      for (size_t offset = code.begin; offset < code.end; offset = code_piece_end(up_to_end, offset)) {
        if (text_[offset] != '$' && text_[offset] != '@') continue;
        const std::optional<Reference> reference = reference_at(up_to_end, offset);
        if (!reference) continue;
        check_reference(*reference, index);
        offset = reference->whole.end - 1;
      }
    }
  }

 private:
  static std::string_view label_in(std::string_view text) {
    const size_t open = text.find('[');
    if (open == std::string_view::npos) return {};
    const auto begin = std::find_if(text.begin() + static_cast<ptrdiff_t>(open), text.end(), starts_identifier);
    return {begin, std::find_if_not(begin, text.end(), continues_identifier)};
  }

  void find_values(const Rule& rule, const Alternative& alternative) {
    const auto head = std::find_if(rule.definitions.rbegin(), rule.definitions.rend(), [&](const Definition& each) {
      return each.name.span.begin < alternative.where.span.end;
    });
    values_.assign(1, {rule.name, label_in(Span{head->name.span.end, head->body.begin}.in(text_)),
                       declared_.is_typed(head->name.span)});
    auto item = alternative.items.begin();
    const auto add_symbols_before = [&](uint32_t offset) {
      for (; item != alternative.items.end() && item->where.span.begin < offset; ++item) {
        if (item->text.starts_with("$@") && item->kind == Expression::Kind::Name) continue;
        values_.push_back({item->where.span.in(text_), {}, declared_.is_typed(item->where.span)});
      }
    };
    bool has_tag = false;
    for (const Piece& piece : details_.pieces_in(alternative.where.span)) {
      add_symbols_before(piece.span.begin);
      if (piece.kind == Piece::Kind::Label) values_.back().label = label_in(piece.span.in(text_));
      if (piece.kind == Piece::Kind::Code) values_.push_back({.is_typed = has_tag, .code = piece.span});
      has_tag = piece.kind == Piece::Kind::Tag;
    }
    add_symbols_before(alternative.where.span.end);
  }

  void refuse(const Reference& reference, const std::string& reason) {
    diagnostics_.push_back(
        refusal({kMainFile, reference.whole},
                fmt::format("Bison refuses {}: {}.", quoted_excerpt(reference.whole.in(text_)), reason)));
  }

  /// The index of the value that it means, for the action at `action`. kNone after an error, or left of the rule.
  uint32_t resolve(const Reference& reference, uint32_t action) {
    const bool is_last = action + 1 == values_.size();
    std::string_view target = reference.target;
    if (target == "$") return is_last ? 0 : action;
    if (target[0] == '-' || is_digit(target[0])) {
      const uint32_t number = target[0] == '-' ? 0 : take_digits(target, 10, 1, target.size()).value_or(kUnbounded);
      if (number >= action)
        refuse(reference, fmt::format("this action comes after only {}", counted(action - 1, "symbol")));
      if (number == 0) check_type(reference, false, "what stands left of the rule");
      return number == 0 || number >= action ? uint32_t{kNone} : number;
    }
    if (target[0] == '[') target = target.substr(1, target.size() - 2);
    std::vector<uint32_t> found;
    for (uint32_t index = is_last ? 0 : 1; index < action + (is_last ? 0 : 1); ++index) {
      if ((values_[index].label.empty() ? values_[index].name : values_[index].label) == target) found.push_back(index);
    }
    if (found.empty()) refuse(reference, "no symbol that this action can see has that name");
    if (found.size() > 1)
      refuse(reference, "several symbols here have that name. Give one its own, as in `expr[left]`");
    return found.size() == 1 ? found[0] : uint32_t{kNone};
  }

  void check_reference(const Reference& reference, uint32_t action) {
    const uint32_t index = resolve(reference, action);
    if (index == kNone) return;
    const Value& value = values_[index];
    check_type(reference, value.is_typed,
               value.name.empty() ? "an action in the middle of a rule" : quoted_excerpt(value.name));
  }

  void check_type(const Reference& reference, bool is_typed, const std::string& subject) {
    if (reference.is_location) return;
    if (reference.has_type) {
      if (has_untyped_use_) refuse(reference, "earlier actions use values that have no <type>");
      needs_types_ = true;
    } else if (!is_typed && needs_types_) {
      refuse(reference, fmt::format("{} has no type. Declare one with `%type <…>`, or write `$<type>{}`", subject,
                                    reference.target));
    } else if (!is_typed) {
      has_untyped_use_ = true;
    }
  }

  const Details& details_;
  const DeclaredSymbols& declared_;
  std::string_view text_;
  std::vector<Diagnostic>& diagnostics_;
  /// The rule is the first.
  std::vector<Value> values_;
  // Bison goes through the actions in order, and the first `$<type>` makes it want types from there on.
  bool needs_types_;
  bool has_untyped_use_ = false;
};

}  // namespace

void check_actions(const Syntax& syntax, const DeclaredSymbols& declared, std::vector<Diagnostic>& diagnostics) {
  std::vector<std::pair<const Rule*, const Alternative*>> in_order;
  for (const Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule || rule.implicit) continue;
    for (const Alternative& alternative : rule.alternatives) in_order.emplace_back(&rule, &alternative);
  }
  std::ranges::sort(in_order, {}, [](const auto& each) { return each.second->where; });
  ActionChecker checker(syntax, declared, diagnostics);
  for (const auto& [rule, alternative] : in_order) checker.check(*rule, *alternative);
}

}  // namespace earley::yacc
