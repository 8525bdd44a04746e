// The actions that write tags. They leave the grammar alone, so their check is that the tag reads back as it was meant.
#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/expected_tree.h"
#include "engine/analysis/text_parser.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/edit/reread.h"
#include "engine/text/display.h"
#include "engine/workbench/sentences.h"

namespace earley::editing {
namespace {

template <typename ReadsBack>
Change check_tag(const Workpiece& work, TextEdit edit, ReadsBack reads_back) {
  const Edits edits{std::move(edit)};
  const Syntax after = reread(work.syntax, edits);
  const Tags tags = read_tags(after);
  const bool is_good =
      same_grammar(work.syntax, after) && tags.diagnostics.size() <= work.language.tags().diagnostics.size();
  return is_good && reads_back(tags) ? Change{edits} : Change::refused("The tag cannot be written in a comment there.");
}

TextEdit tag_above(const Workpiece& work, RuleId rule, const std::string& tag) {
  const uint32_t begin = work.syntax.rules[rule].definitions.front().whole.begin;
  return TextEdit::insert(work.file.line_at(begin).begin, std::string(work.file.indent_at(begin)) +
                                                              work.spelling.comment(tag) + work.spelling.line_end);
}

/// As `@sample(escaped)` reads it. Whatever could end the comment, or be trimmed away, becomes an escape.
std::string escaped_sample(std::string_view text, std::string_view comment_close) {
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool is_lost = (byte == ' ' && (at == 0 || at + 1 == text.size())) ||
                         (!comment_close.empty() && text.substr(at).starts_with(comment_close));
    if (byte == '\\' || byte == '\n' || byte == '\t') {
      escaped += byte == '\\' ? "\\\\" : byte == '\n' ? "\\n" : "\\t";
    } else if (is_lost || (is_ascii(byte) && (byte < ' ' || byte == '\x7F'))) {
      escaped += fmt::format("\\x{:02X}", static_cast<int>(byte));
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

struct NewSample {
  std::string text;
  std::vector<std::string> options;
};

/// A sentence that no text lexes to is written in token names.
NewSample sample_of(const std::optional<std::string>& text, std::span<const std::string> tokens) {
  return text ? NewSample{*text} : NewSample{joined(tokens, " "), {"lexer=tokens"}};
}

Change add_sample(const Workpiece& work, RuleId rule, NewSample sample) {
  std::string written = escaped_sample(sample.text, work.spelling.comment_close);
  const auto backslashes = static_cast<size_t>(std::ranges::count(sample.text, '\\'));
  if (written.size() == sample.text.size() + backslashes) {
    written = sample.text;
  } else {
    sample.options.emplace_back("escaped");
  }
  const std::string options = sample.options.empty() ? "" : "(" + joined(sample.options, ", ") + ")";
  const std::string tag = "@sample" + options + (written.empty() ? "" : " ") + written;
  return check_tag(work, tag_above(work, rule, tag), [&](const Tags& tags) {
    return std::ranges::any_of(
        tags.samples, [&](const Sample& read) { return read.tag.touched == rule && read.text.text() == sample.text; });
  });
}

std::string name_in_option(const Workpiece& work, SymbolId rule) {
  const std::string& name = work.language.grammar().symbol(rule).name;
  return name.find(' ') == std::string::npos ? name : work.spelling.reference(name);
}

Change cover(const Workpiece& work, const UncoveredAlternative& unused, const std::stop_token& stop) {
  const Grammar& grammar = work.language.grammar();
  // A template cannot start a sample.
  const bool is_template = !work.syntax.rules[unused.rule].parameters.empty();
  const SymbolId start = is_template ? grammar.start : grammar.production(unused.production).lhs;
  const std::optional<Sentence> sentence = sentence_covering(work.language, unused.rule, unused.alternative, start);
  if (!sentence) return Change::refused("No sentence was found that uses this alternative.");

  std::vector<std::string> tokens;
  for (const SymbolId terminal : sentence->terminals) tokens.push_back(grammar.symbol(terminal).name);
  NewSample sample = sample_of(sentence->text, tokens);
  if (is_template) sample.options.push_back("from=" + name_in_option(work, start));
  TextParser parser(work.language);
  const std::optional<LexerKind> lexer = sentence->text ? std::nullopt : std::optional(LexerKind::Tokens);
  const Parse parse = parser.parse(sample.text, {start, lexer, {kMaxSampleSteps, stop}});
  if (!parse.accepted()) return Change::refused("No text was found that uses this alternative.");
  if (const Count count = count_trees(parse.forest); count.clamped > 1)
    sample.options.push_back("parses=" + count.text);
  return add_sample(work, unused.rule, std::move(sample));
}

TextEdit set_option(const Workpiece& work, const Tag& tag, const std::string& name, const std::string& value) {
  for (const TagOption& option : tag.options) {
    if (work.file.text_of(option.name) == name) return TextEdit::replace(option.value, value);
  }
  if (!tag.options.empty()) return TextEdit::insert(tag.options.front().name.begin, name + "=" + value + ", ");
  return TextEdit::insert(tag.keyword.end, "(" + name + "=" + value + ")");
}

TextEdit set_lexer(const Workpiece& work, const Sample& sample, const std::string& lexer) {
  if (sample.lexer) return set_option(work, sample.tag, "lexer", lexer);
  const std::vector<Tag>& tags = work.language.tags().all;
  const auto tag = std::ranges::find(tags, Tag::Kind::Lexer, &Tag::kind);
  if (tag != tags.end()) return TextEdit::replace({tag->keyword.end, tag->whole.end}, " " + lexer);
  return TextEdit::insert(work.file.line_at(0).begin,
                          work.spelling.comment("@lexer " + lexer) + work.spelling.line_end);
}

/// On the line after the sample: in the same comment if that goes on, and otherwise in one like it.
TextEdit tag_below(const Workpiece& work, const Tag& above, const std::string& tag) {
  const auto comment_at = [&](uint32_t offset) {
    return *std::ranges::find_if(work.syntax.comments,
                                 [&](const Comment& one) { return one.where.span.end >= offset; });
  };
  const Comment first = comment_at(above.keyword.end);
  const uint32_t end = comment_at(above.whole.end).where.span.end;
  std::string lead = work.file.text_of({work.file.line_at(above.keyword.begin).begin, above.keyword.begin});
  const auto blank_out = [&](uint32_t until) {
    const size_t size = lead.size() - (above.keyword.begin - until);
    if (!work.file.starts_line(until)) lead.replace(0, size, display_width(lead.substr(0, size)), ' ');
  };
  if (work.file.is_one_line(first.where.span)) {
    blank_out(first.where.span.begin);
    const std::string close = work.file.text_of({first.content.end, first.where.span.end});
    return TextEdit::insert(end, work.spelling.line_end + lead + tag + (close.empty() ? "" : " ") + close);
  }
  if (work.file.is_one_line({first.where.span.begin, above.keyword.begin})) blank_out(above.keyword.begin);
  return TextEdit::insert(above.whole.end, work.spelling.line_end + lead + tag);
}

Change record_tree(const Workpiece& work, const SampleResult& result) {
  const BracketTree tree =
      bracket_tree_of(work.language.grammar(), Trees(result.parse.forest).at(0), words_in(result.text));
  const std::string text = write_bracket_tree(tree);
  const Sample& sample = *result.sample;
  const size_t position = &sample - work.language.tags().samples.data();
  return check_tag(work,
                   sample.tree ? TextEdit::replace(sample.tree->tag.whole, "@tree " + text)
                               : tag_below(work, sample.tag, "@tree " + text),
                   [&](const Tags& tags) {
                     const Sample* read = position < tags.samples.size() ? &tags.samples[position] : nullptr;
                     return read != nullptr && read->text.text() == sample.text.text() && read->tree &&
                            write_bracket_tree(read->tree->tree) == text;
                   });
}

void offer_acceptance(const Workpiece& work, const SampleResult& result, Offers& offers) {
  const Sample& sample = *result.sample;
  const auto offer = [&](std::string title, TextEdit edit) {
    if (std::ranges::count(offers, title, &Offer::title) > 0) return;
    offers.push_back(
        {std::move(title), Offer::Kind::Fix, sample.tag.whole, "rejected-sample", ready({std::move(edit)})});
  };
  if (result.offered_rule != kNone) {
    const std::string rule = name_in_option(work, result.offered_rule);
    offer(fmt::format("Parse this sample from `{}`", excerpt(rule)), set_option(work, sample.tag, "from", rule));
  }
  if (result.offered_lexer) {
    const std::string lexer(name_of(*result.offered_lexer));
    offer(fmt::format("Use the `{}` lexer", lexer), set_lexer(work, sample, lexer));
  }
}

void offer_tree(const Workpiece& work, const SampleResult& result, Offers& offers) {
  const Sample& sample = *result.sample;
  if (!sample.files.empty() || !result.parse.accepted() || result.count.clamped != 1) return;
  const auto make = [&work, &result](const std::stop_token&) { return record_tree(work, result); };
  if (!sample.tree) {
    offers.push_back({"Record this sample's tree as its @tree", Offer::Kind::Sample, sample.tag.whole, "", make, true});
  } else if (std::ranges::count(result.diagnostics, "tree-mismatch", &Diagnostic::code) > 0) {
    const Span both{sample.tag.whole.begin, sample.tree->tag.whole.end};
    offers.push_back({"Replace the @tree by the present tree", Offer::Kind::Fix, both, "tree-mismatch", make});
  }
}

}  // namespace

void offer_sample_actions(const Workpiece& work, Span selection, Offers& offers) {
  const Sample* chosen = nullptr;
  for (const SampleResult& result : work.known.samples) {
    const Sample& sample = *result.sample;
    const Span span{work.file.line_at(sample.tag.whole.begin).begin,
                    (sample.tree ? sample.tree->tag : sample.tag).whole.end};
    if (!overlap(span, selection) || (chosen != nullptr && chosen != &sample)) continue;
    chosen = &sample;
    offer_acceptance(work, result, offers);
    offer_tree(work, result, offers);
  }
}

void offer_covering_sample(const Workpiece& work, Span selection, Offers& offers) {
  const std::vector<UncoveredAlternative>& all = work.known.coverage.uncovered;
  const auto unused =
      std::ranges::find_if(all, [&](const auto& one) { return one.where.span.touches(selection.begin); });
  if (unused == all.end() || work.syntax.rules[unused->rule].damaged) return;
  if (work.syntax.rules[unused->rule].where().file != kMainFile) return;
  const Grammar& grammar = work.language.grammar();
  if (work.language.facts().shortest().length(grammar.rhs(unused->production)) == ShortestSentences::kUnproductive)
    return;
  offers.push_back({"Write a sample for this alternative", Offer::Kind::Sample, unused->where.span,
                    "uncovered-alternative",
                    [&work, unused](const std::stop_token& stop) { return cover(work, *unused, stop); }, true});
}

void offer_flaw_tags(const Workpiece& work, const KnownFlaw& flaw, Offers& offers) {
  const auto offer = [&](std::string title, auto make) {
    offers.push_back({std::move(title), Offer::Kind::Fix, flaw.name, "ambiguous-rule", make});
  };
  const NewSample sample = sample_of(flaw.text, flaw.tokens);
  const bool is_kept = std::ranges::any_of(work.language.tags().samples, [&](const Sample& old) {
    return old.tag.touched == flaw.rule && old.text.text() == sample.text;
  });
  if (!is_kept && work.syntax.rules[flaw.rule].parameters.empty()) {
    offer(fmt::format("Keep `{}` as a sample", sample.text.empty() ? "ε" : excerpt(sample.text)),
          [&work, &flaw, sample](const std::stop_token&) { return add_sample(work, flaw.rule, sample); });
  }
  offer("Mark the ambiguity as intended", [&work, &flaw](const std::stop_token&) {
    return check_tag(work, tag_above(work, flaw.rule, "@ambiguous"),
                     [&](const Tags& tags) { return tags.is_ambiguous_on_purpose(flaw.rule); });
  });
}

}  // namespace earley::editing
