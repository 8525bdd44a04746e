#include "engine/edit/actions/scanner_offer.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/text/display.h"

namespace earley::editing {

namespace {

constexpr size_t kMostScannersOffered = 4;

bool is_about_tokens(const EditContext& context, Span selection) {
  const auto first = std::ranges::find(context.syntax.rules, Rule::Kind::Rule, &Rule::kind);
  if (first == context.syntax.rules.end() || selection.begin <= first->where().span.begin) return true;
  const Occurrence* const at = context.index.at(selection.begin);
  if (at != nullptr && context.index.name_of(*at).kind == Name::Kind::Token) return true;
  return std::ranges::any_of(context.language.tags().samples,
                             [&](const Sample& sample) { return overlap(sample.tag.whole, selection); });
}

}  // namespace

void offer_scanners(const EditContext& context, Span selection, Offers& offers) {
  const std::span<const std::string_view> extensions = context.syntax.notation->scanner_extensions;
  const FileFinder& finder = context.known.sample_options.finder;
  if (extensions.empty() || !context.syntax.imports.empty() || !finder || !is_about_tokens(context, selection)) return;
  const std::string folder = std::filesystem::path(context.language.file().path()).parent_path();
  size_t count = 0;
  for (const std::string& found : finder(folder, "*.*l*").paths) {
    const std::filesystem::path path(found);
    const std::string name = path.filename();
    if (std::ranges::count(extensions, path.extension().string()) == 0 ||
        name.find_first_of("\"\r\n") != std::string::npos)
      continue;
    if (++count > kMostScannersOffered) return;
    const std::string tag =
        name.find(' ') == std::string::npos ? "@scanner " + name : fmt::format("@scanner \"{}\"", name);
    offers.push_back({.title = fmt::format("Add `{}` to parse real text", printable(tag)),
                      .subject = selection,
                      .code = "rejected-sample",
                      .draft = ready({TextEdit::insert(context.file.line_at(0).begin,
                                                       context.style.comment(tag) + context.style.line_end)}),
                      .promise = {.level = Promise::Level::OnlyTags}});
  }
}

}  // namespace earley::editing
