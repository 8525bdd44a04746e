#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// Where a notation has no groups, an alternative is written out once for each choice. More would not be read.
constexpr size_t kMostInlinedCopies = 32;

/// Puts a rule's alternatives in place of some of its uses.
class Inliner {
 public:
  Inliner(const EditContext& context, RuleId rule, std::vector<Span> uses)
      : context_(context), rule_(context.syntax.rules[rule]), uses_(std::move(uses)) {
    for (const Alternative& alternative : rule_.alternatives)
      bodies_.push_back(text_of_items(context, alternative.items));
  }

  /// Nothing if one of the uses cannot take them.
  std::optional<Edits> edits() && {
    for (size_t next = 0; next < uses_.size();) {
      const WrittenRule* host = context_.file.rule_at(uses_[next].begin);
      if (host == nullptr) return std::nullopt;
      const auto place = std::ranges::lower_bound(host->alternatives, uses_[next].end, {},
                                                  [](const WrittenAlternative& one) { return one.span.end; });
      if (place == host->alternatives.end() || !place->span.contains(uses_[next]) || !inline_into(*host, *place))
        return std::nullopt;
      keep_tokens_in(*host);
      while (next < uses_.size() && place->span.contains(uses_[next])) ++next;
    }
    return std::move(edits_);
  }

 private:
  const WrittenRule& own_head() const { return *context_.file.rule_at(rule_.where().span.begin); }

  bool is_use(const Expression& item) const {
    return is_name(item, rule_.name) && std::ranges::binary_search(uses_, item.where.span);
  }

  /// The literals of a rule that keeps them in the tool's tree must be kept in their new place too.
  void keep_tokens_in(const WrittenRule& host) {
    const std::string_view keep = context_.style.shaping.keep_tokens;
    if (!has_modifier(context_, own_head(), keep) || has_modifier(context_, host, keep)) return;
    const TextEdit edit = TextEdit::insert(host.name.begin, std::string(keep));
    if (std::ranges::count(edits_, edit) == 0) edits_.push_back(edit);
  }

  /// A host that gives way to its one child showed the rule's node. With an alias it goes on doing so.
  std::string alias_in(const WrittenRule& host) const {
    const TreeShaping& shaping = context_.style.shaping;
    const bool has_node =
        !rule_.name.starts_with(shaping.hide) && !has_modifier(context_, own_head(), shaping.collapse);
    return has_node && has_modifier(context_, host, shaping.collapse) ? fmt::format(" {} {}", shaping.alias, rule_.name)
                                                                      : "";
  }

  bool inline_into(const WrittenRule& host, const WrittenAlternative& place) {
    const Alternative& alternative = context_.file.alternative(host, place);
    if (!can_change_items(context_, alternative)) return false;
    const bool is_whole =
        alternative.items.size() == 1 && is_use(alternative.items[0]) && has_only_items(context_, alternative);
    if (is_whole || !context_.style.has_groups()) return write_out(place, alternative, is_whole ? alias_in(host) : "");
    return put_in(alternative.items, false);
  }

  bool write_out(const WrittenAlternative& place, const Alternative& alternative, const std::string& alias) {
    std::vector<Edits> copies(1);
    for (const Expression& item : alternative.items) {
      if (!is_use(item)) {
        if (!item.children.empty()) return put_in(alternative.items, false);
        continue;
      }
      if (copies.size() > 1 && copies.size() * bodies_.size() > kMostInlinedCopies) return false;
      std::vector<Edits> more;
      for (const Edits& copy : copies) {
        for (const std::string& body : bodies_) more.emplace_back(copy).push_back(replacement(item, body, place.span));
      }
      copies = std::move(more);
    }
    std::vector<std::string> texts;
    for (Edits& copy : copies) {
      const std::string text = edited_text(context_, place.span, std::move(copy));
      const size_t begin = text.find_first_not_of(" \t");
      texts.push_back(begin == std::string::npos ? context_.style.empty : text.substr(begin));
      texts.back() += alias;
    }
    const bool on_lines = place.bar != kNone && context_.file.starts_line(place.bar);
    const std::string gap = on_lines ? context_.style.line_end + std::string(context_.file.indent_at(place.bar)) : " ";
    edits_.push_back(TextEdit::replace(place.span, joined(texts, gap + context_.style.bar + " ")));
    return true;
  }

  /// Where nothing is put in, the blanks before the use go too.
  TextEdit replacement(const Expression& use, const std::string& body, Span room) const {
    Span span = use.where.span;
    while (body.empty() && span.begin > room.begin && is_blank(context_.file.text()[span.begin - 1])) --span.begin;
    return TextEdit::replace(span, body);
  }

  bool put_in(std::span<const Expression> items, bool is_operand) {
    return std::ranges::all_of(items, [&](const Expression& item) {
      // A template's argument is one symbol.
      if (item.kind == Expression::Kind::Name &&
          std::ranges::any_of(item.children, [&](const Expression& argument) { return is_use(argument); }))
        return false;
      if (!is_use(item)) {
        return put_in(item.children, item.kind != Expression::Kind::Sequence && item.kind != Expression::Kind::Choice);
      }
      if (has_label_before(context_, item.where.span.begin)) return false;
      edits_.push_back(TextEdit::replace(item.where.span, as_group(is_operand)));
      return true;
    });
  }

  std::string as_group(bool is_operand) const {
    const std::vector<Expression>& first = rule_.alternatives.front().items;
    const bool is_atom = first.size() == 1 && first[0].kind != Expression::Kind::Repeat;
    if (bodies_.size() == 1 && !first.empty() && (!is_operand || is_atom)) return bodies_[0];
    std::vector<std::string> texts = bodies_;
    const bool is_optional = !is_operand && texts.size() > 1 && std::ranges::count(texts, "") == 1 &&
                             context_.style.repetition == RepetitionStyle::Postfix;
    if (is_optional) std::erase(texts, "");
    std::ranges::replace(texts, std::string(), context_.style.empty);
    const std::string choice = context_.style.choice_of(texts);
    return is_optional ? context_.style.optional(choice, false) : "(" + choice + ")";
  }

  const EditContext& context_;
  const Rule& rule_;
  /// Sorted.
  std::vector<Span> uses_;
  std::vector<std::string> bodies_;
  Edits edits_;
};

bool can_be_inlined(const EditContext& context, const Name& name) {
  if (name.kind != Name::Kind::Rule || !can_take_apart(context, name.rule)) return false;
  const Rule& rule = context.syntax.rules[name.rule];
  const auto is_recursive = [&](const Occurrence* one) {
    return one->role == Occurrence::Role::Use && one->owner == name.rule;
  };
  return !rule.priority && std::ranges::none_of(name.occurrences, is_recursive) &&
         std::ranges::all_of(rule.alternatives, [&](const Alternative& one) { return has_only_items(context, one); });
}

/// Where the comments of a rule go once its text stands at `use`.
uint32_t heir_at(const EditContext& context, Span use) {
  const WrittenRule& host = *context.file.rule_at(use.begin);
  for (const WrittenAlternative& one : host.alternatives) {
    if (one.span.contains(use) && one.bar != kNone && context.file.starts_line(one.bar)) return one.bar;
  }
  return host.whole.begin;
}

}  // namespace

void offer_inlining(const EditContext& context, Span selection, Offers& offers) {
  const Occurrence* at = context.index.at(selection.begin);
  if (at == nullptr || !context.index.with_brackets(*at).contains(selection)) return;
  const Name& name = context.index.name_of(*at);
  if (!can_be_inlined(context, name)) return;
  std::vector<Span> uses;
  RuleId host = kNone;
  for (const Occurrence* use : name.occurrences) {
    if (use->role != Occurrence::Role::Use) continue;
    uses.push_back(context.index.with_brackets(*use));
    host = use->owner;
  }

  const auto offer = [&](std::string_view how, Edits edits, RuleId into, std::vector<RuleId> removed) {
    offers.push_back({.title = fmt::format("Inline `{}` {}", excerpt(name.text), how),
                      .kind = Offer::Kind::Inline,
                      .subject = at->where.span,
                      .draft = ready(std::move(edits)),
                      .promise = {Promise::Level::KeepsTrees, into, {name.text}, {}, std::move(removed)},
                      .can_wait = true});
  };

  const bool is_removable = !uses.empty() && can_be_removed(context, name.rule);
  if (at->role == Occurrence::Role::Use && (uses.size() > 1 || !is_removable)) {
    if (std::optional<Edits> edits = Inliner(context, name.rule, {context.index.with_brackets(*at)}).edits()) {
      offer("here", std::move(*edits), at->owner, {});
    }
  }
  if (const std::optional<Edits> inlined = is_removable ? Inliner(context, name.rule, uses).edits() : std::nullopt) {
    Edits edits = remove_rule(context, name.rule, heir_at(context, uses.front()));
    append(edits, *inlined);
    offer(uses.size() > 1 ? "everywhere and remove it" : "and remove it", std::move(edits), host, {name.rule});
  }
}

}  // namespace earley::editing
