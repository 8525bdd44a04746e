#include "engine/notations/trial_reading.h"

#include <map>
#include <unordered_set>

#include "engine/syntax/pasted.h"
#include "engine/syntax/walk.h"

namespace earley::inline notations {

TrialReading::TrialReading(Syntax read) : syntax(std::move(read)) {
  std::map<std::string_view, size_t> times;
  for (const Diagnostic& diagnostic : syntax.diagnostics) {
    if (diagnostic.code != "syntax" || diagnostic.where.file != kMainFile) continue;
    ++errors;
    const Span span = diagnostic.where.span;
    const auto pasted = find_pasted(syntax.files[kMainFile]->text(), span);
    pasting_errors += syntax.notation->has_own_tool && pasted && pasted->span == span ? 1 : 0;
    repeats_of_one_error = std::max(repeats_of_one_error, ++times[diagnostic.message]);
  }
  for (const Rule& rule : syntax.rules) {
    sound_definitions += rule.definitions.size() - (rule.damaged ? 1 : 0);
    for (const Definition& definition : rule.definitions) bytes_read += definition.whole.size();
  }
  for (const Comment& comment : syntax.comments) bytes_read += comment.where.span.size();
  sound_definitions += syntax.ignored.size() + syntax.imports.size();
}

bool TrialReading::has_only_typos() const {
  constexpr size_t kFewLines = 300;
  if (syntax.rules.empty() || (errors > 0 && syntax.files[kMainFile]->text().size() > kFewLines + 2 * bytes_read)) {
    return false;
  }
  if (errors <= std::min<size_t>(2, sound_definitions + 1)) return true;
  return repeats_of_one_error == 1 ? errors <= std::min<size_t>(5, 3 * sound_definitions)
                                   : repeats_of_one_error == 2 && errors * 4 <= sound_definitions;
}

NameUse name_use(const Syntax& syntax) {
  std::unordered_set<std::string_view> defined;
  for (const Rule& rule : syntax.rules) {
    defined.insert(rule.name);
    for (const Expression& parameter : rule.parameters) defined.insert(parameter.text);
  }
  NameUse use;
  for (const Rule& rule : syntax.rules) {
    use.has_choice |= rule.alternatives.size() > rule.definitions.size();
    walk_rule(rule, [&](const Expression& item) {
      use.has_repetition |= item.kind == Expression::Kind::Repeat && item.most == kUnbounded;
      if (item.kind != Expression::Kind::Name) return;
      const bool is_defined = defined.contains(item.text);
      ++(is_defined ? use.defined : use.undefined);
      const std::string_view after = syntax.files[item.where.file]->text().substr(item.where.span.end);
      use.calls += !is_defined && after.starts_with('(') ? 1 : 0;
    });
  }
  return use;
}

}  // namespace earley::inline notations
