// The tags of a .g file, and so the detection of its notation too.
#include "engine/syntax/tags.h"

#include "engine/notations/detection.h"
#include "tests/fuzz/checks.h"

using namespace earley;
using namespace earley::fuzzing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text = text_of(data, size);
  const Syntax syntax = read_grammar(std::make_shared<const SourceFile>("fuzz.g", std::string(text)));
  const Tags tags = read_tags(syntax);
  for (const Tag& tag : tags.all) {
    for (const Span span : {tag.keyword, tag.whole, tag.argument}) check_span(text, span);
    for (const TagOption& option : tag.options) check_span(text, option.value);
    require(tag.touched == kNone || tag.touched < syntax.rules.size(), "a tag touches a rule or none");
  }
  for (const Sample& sample : tags.samples) {
    check_span(text, sample.text.in_file());
    for (uint32_t at = 0; at < sample.text.text().size(); ++at) check_span(text, sample.text.in_file({at, at + 1}));
    if (!sample.tree) continue;
    for (const BracketNode& node : sample.tree->tree.nodes) check_span(text, node.where);
  }
  for (const Mention& mention : tags.mentions) check_span(text, mention.where.span);
  for (const Diagnostic& diagnostic : tags.diagnostics) check_span(text, diagnostic.where.span);
  return 0;
}
