#include "engine/analysis/language.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/heads.h"
#include "engine/grammar/weights.h"
#include "engine/notations/registry.h"
#include "engine/text/display.h"

namespace earley::inline analysis {
namespace {

std::vector<Diagnostic> unknown_notations(const Language& language) {
  std::vector<Diagnostic> found;
  for (const Tag& tag : language.tags().all) {
    const std::string_view name = tag.argument.in(language.file().text());
    if (tag.kind != Tag::Kind::Notation || name.empty() || notation_named(name) != nullptr) continue;
    found.push_back({{kMainFile, tag.argument},
                     Severity::Error,
                     "syntax",
                     fmt::format("There is no notation {}; use {}.", quoted_excerpt(name),
                                 listed(notation_names(), "or", front_ends().size()))});
  }
  return found;
}

}  // namespace

Language::Language(const SharedFile& file, const LoadOptions& options)
    : Language(read_grammar(file, options.read), options.choices) {
  if (tags().model && options.load_model != nullptr && options.read.loader)
    model_ = options.load_model(*this, options.read.loader);
}

Language::Language(Syntax&& syntax, const Choices& choices)
    : LoadedGrammar(std::move(syntax), front_end_of(*syntax.notation), choices),
      tool_((front_end() == nullptr ? make_textbook_tool : front_end()->make_tool)(*this, named_parser())) {}

std::vector<Diagnostic> Language::reading_diagnostics() const {
  std::vector<Diagnostic> all = loading_diagnostics();
  if (notation().is_read()) std::ranges::move(unknown_notations(*this), std::back_inserter(all));
  return all;
}

std::vector<Diagnostic> Language::diagnostics() const {
  std::vector<Diagnostic> all = reading_diagnostics();
  if (!notation().is_read()) return all;
  const auto add = [&](const std::vector<Diagnostic>& more) { all.insert(all.end(), more.begin(), more.end()); };
  const std::vector<Diagnostic> objections = tool_->objections();
  // Where we cannot read something either, the tool's word on it is enough.
  std::erase_if(all, [&](const Diagnostic& own) {
    return own.code == "syntax" && std::ranges::any_of(objections, [&](const Diagnostic& objection) {
             return objection.severity == Severity::Error && objection.where == own.where;
           });
  });
  add(objections);
  add(symbol_diagnostics(syntax(), grammar(), facts()));
  add(weight_diagnostics(syntax()));
  if (model_.warning) all.push_back(*model_.warning);
  add(HeadRules(*this).diagnostics());
  std::ranges::stable_sort(all, {}, &Diagnostic::where);
  return all;
}

}  // namespace earley::inline analysis
