#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_set>

#include "engine/notations/antlr/checks/declarations.h"
#include "engine/notations/antlr/checks/review.h"
#include "engine/notations/antlr/references.h"
#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

/// The numbers of the errors for a name that one of a rule's lists declares.
struct DeclarationErrors {
  Span RuleOutline::*list;
  std::string_view noun;
  ErrorNumber with_rule;
  ErrorNumber with_token;
  ErrorNumber with_label;
  /// With each earlier list.
  std::array<ErrorNumber, 2> with_earlier;
};

constexpr auto kDeclarationErrors = std::to_array<DeclarationErrors>({
    {&RuleOutline::parameters, "parameter", {138}, {139}, {72, 122}},
    {&RuleOutline::returns, "return value", {136}, {137}, {73, 122}, {{{76, 126}}}},
    {&RuleOutline::locals, "local", {140}, {141}, {74}, {{{142}, {143}}}},
});

std::string with_first_in_lower_case(std::string_view name) { return to_lower(name[0]) + std::string(name.substr(1)); }

class LabelChecker {
 public:
  explicit LabelChecker(Review& review) : review_(review) {}

  void check(const Rule& rule) {
    const RuleOutline& outline = review_.outline.of(rule);
    file_ = rule.where().file;
    if (!outline.parameters.empty()) takes_arguments_ = true;
    if (outline.is_plain() || (review_.is_four && rule.kind != Rule::Kind::Rule)) return;
    check_alternative_labels(rule, outline);
    check_declarations(outline);
    for (const Label& label : outline.labels) check_label(label);
    check_label_types(rule, outline);
    for (const Span call : outline.calls_with_arguments) check_arguments(rule, call);
  }

  void check_global_scopes(FileId file) {
    file_ = file;
    for (const NamedCode& scope : review_.outline.files[file].global_scopes) {
      const std::string_view name = text(scope.name);
      if (review_.find(name) == nullptr && !is_known_token(name)) continue;
      refuse_clash({0, 118}, scope.name, "scope", is_token_name(name) ? "token" : "rule");
    }
  }

  void check_missing_arguments() {
    if (!takes_arguments_) return;
    for (const Rule& rule : review_.syntax.rules) {
      if (rule.kind == Rule::Kind::Token && rule.mode.empty() && !review_.outline.of(rule).parameters.empty()) {
        review_.refuse({0, 129}, rule.where(), "A token gets no arguments, so only a fragment can have parameters");
      }
      for_each_name(rule, [&](const Expression& name) {
        const Rule* called = review_.find(name.text);
        if (called == nullptr || review_.outline.of(*called).parameters.empty()) return;
        if (rule.kind == Rule::Kind::Rule && called->kind != Rule::Kind::Rule) return;
        if (!starting_in(review_.outline.of(rule).calls_with_arguments, name.where.span).empty()) return;
        review_.refuse({79, 129}, name.where, fmt::format("`{}` has parameters, and gets no arguments here", name.text),
                       "Write them in `[ ]` after its name.");
      });
    }
  }

 private:
  std::string_view text(Span span) const { return review_.text(file_, span); }

  void refuse_clash(ErrorNumber number, Span name, std::string_view noun, std::string_view other) {
    review_.refuse(number, {file_, name}, fmt::format("The {} `{}` has the name of a {}", noun, text(name), other),
                   "Rename one of them.");
  }

  /// ANTLR 4's parser knows the tokens that its rules use or that it declares.
  bool is_known_token(std::string_view name) {
    if (!is_token_name(name)) return false;
    if (!tokens_) {
      tokens_.emplace();
      for (const Rule& rule : review_.syntax.rules) {
        if (rule.kind != Rule::Kind::Rule) continue;
        walk_rule(rule, [&](const Expression& part) {
          if (is_token(part) && part.kind != Expression::Kind::Literal) tokens_->insert(part.text);
        });
      }
      for (const FileId file : review_.files()) {
        if (review_.root_of(file) != kMainFile) continue;
        for (const Span token : review_.outline.files[file].declared_tokens) tokens_->insert(review_.text(file, token));
      }
    }
    return tokens_->contains(name) || (!review_.is_four && review_.find(name) != nullptr);
  }

  void check_alternative_labels(const Rule& rule, const RuleOutline& outline) {
    if (outline.alternative_labels.empty()) return;
    // ANTLR makes one set of a choice of tokens, and so loses the labels, unless the first has one.
    const auto is_one_token = [](const Alternative& one) { return one.items.size() == 1 && is_token(one.items[0]); };
    if (rule.alternatives[0].label.empty() && std::ranges::all_of(rule.alternatives, is_one_token) &&
        !outline.adorns(rule.definitions[0].body)) {
      review_.warn_of_no_effect({file_, outline.alternative_labels[0]},
                                "This label has no effect, because the first alternative has none. Label all of them.");
      return;
    }
    const auto bare = std::ranges::find(rule.alternatives, "", &Alternative::label);
    if (bare != rule.alternatives.end()) {
      review_
          .refuse({122}, rule.where(), fmt::format("Only some alternatives of `{}` have a `#` label", rule.name),
                  "Label all of them, or none.")
          .related = {{bare->where, "This one has none."}};
    }
    for (const Span label : outline.alternative_labels) {
      const std::string name = with_first_in_lower_case(text(label));
      const auto [first, is_new] = alternative_labels_.try_emplace(name, &rule, Location{file_, label});
      if (review_.find_parser_rule(name) != nullptr) {
        review_.refuse({124}, {file_, label},
                       fmt::format("The label `{}` and the rule `{}` would generate the same class", text(label), name),
                       "Rename one of them.");
      } else if (first->second.first != &rule) {
        review_
            .refuse({123}, {file_, label},
                    fmt::format("`{}` has the label `{}` too", first->second.first->name, text(label)),
                    "Only the alternatives of one rule can share a label.")
            .related = {{first->second.second, "Its first use."}};
      }
    }
  }

  void check_declarations(const RuleOutline& outline) {
    declared_.clear();
    for (const DeclarationErrors& errors : kDeclarationErrors) {
      for (const Span name : declared_names(review_.syntax.files[file_]->text(), outline.*errors.list)) {
        if (name.empty()) {
          review_.refuse({121, 104}, {file_, outline.*errors.list}, fmt::format("A {} here has no name", errors.noun));
          continue;
        }
        if (review_.find_parser_rule(text(name)) != nullptr) refuse_clash(errors.with_rule, name, errors.noun, "rule");
        if (is_known_token(text(name))) refuse_clash(errors.with_token, name, errors.noun, "token");
        const DeclarationErrors* earlier = declared_.try_emplace(text(name), &errors).first->second;
        if (earlier != &errors) {
          refuse_clash(errors.with_earlier[earlier - kDeclarationErrors.data()], name, errors.noun, earlier->noun);
        }
      }
    }
  }

  void check_label(const Label& label) {
    const std::string_view name = text(label.name);
    if (label.target == Label::Target::Group) {
      review_.refuse({130}, {file_, label.name},
                     fmt::format("The group that `{}` labels is no choice of single tokens", name),
                     "Label the parts inside it, or make it a rule.");
    }
    if (review_.find_parser_rule(name) != nullptr) refuse_clash({69, 119}, label.name, "label", "rule");
    if (is_known_token(name)) refuse_clash({70, 120}, label.name, "label", "token");
    if (const auto declared = declared_.find(name); declared != declared_.end()) {
      refuse_clash(declared->second->with_label, label.name, "label", declared->second->noun);
    }
  }

  /// A label is a field of the rule's class, or with `#` labels of its alternative's class.
  void check_label_types(const Rule& rule, const RuleOutline& outline) {
    if (outline.labels.size() < 2 || rule.kind != Rule::Kind::Rule) return;
    const bool shares_classes = has_operators(rule, outline);
    std::map<std::tuple<std::string_view, std::string_view, const Alternative*>, const Label*> fields;
    for (const Alternative& alternative : rule.alternatives) {
      const Alternative* own = alternative.label.empty() || shares_classes ? nullptr : &alternative;
      for (const Label& label : starting_in(outline.labels, alternative.where.span, &Label::name)) {
        if (label.target == Label::Target::Group) continue;
        const Label& first = *fields.try_emplace({text(label.name), alternative.label, own}, &label).first->second;
        const bool is_other_rule =
            review_.is_four && label.target == Label::Target::Rule && text(label.element) != text(first.element);
        if (label.target == first.target && label.is_list == first.is_list && !is_other_rule) continue;
        review_
            .refuse(
                {75, 125}, {file_, label.name},
                fmt::format("`{}` labels {} here, and {} before", text(label.name), described(label), described(first)),
                "Give them different names.")
            .related = {{{file_, first.name}, "Its first use."}};
      }
    }
  }

  std::string described(const Label& label) const {
    if (label.target == Label::Target::Token) return label.is_list ? "a list of tokens" : "a token";
    return fmt::format("{}`{}`", label.is_list ? "a list of " : "", text(label.element));
  }

  void check_arguments(const Rule& caller, Span call) {
    const Rule* called = review_.find(text(call));
    if (caller.kind == Rule::Kind::Rule && is_token_name(text(call))) {
      review_.refuse({0, 131}, {file_, call}, "A token takes no arguments in a parser rule");
    } else if (called != nullptr && review_.outline.of(*called).parameters.empty()) {
      review_.refuse({80, 130}, {file_, call},
                     fmt::format("`{}` has no parameters, and gets arguments here", called->name));
    }
  }

  Review& review_;
  FileId file_ = kMainFile;
  bool takes_arguments_ = false;
  std::optional<std::unordered_set<std::string_view>> tokens_;
  /// With their first letter in lower case.
  std::map<std::string, std::pair<const Rule*, Location>> alternative_labels_;
  /// Of the rule in hand.
  std::map<std::string_view, const DeclarationErrors*> declared_;
};

}  // namespace

void check_labels(Review& review) {
  LabelChecker checker(review);
  for (const Rule& rule : review.syntax.rules) checker.check(rule);
  for (const FileId file : review.files()) checker.check_global_scopes(file);
  checker.check_missing_arguments();
}

}  // namespace earley::antlr
