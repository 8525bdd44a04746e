#include "engine/syntax/tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/syntax/tag_arguments.h"
#include "engine/syntax/tag_scanner.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline syntax {
namespace {

constexpr auto kSampleOptions =
    std::to_array<std::string_view>({"from", "parses", "lexer", "file", "except", "snapshot", "escaped"});
constexpr auto kFlawOptions = std::to_array<std::string_view>({"only", "from", "lexer", "escaped"});

class TagReader {
 public:
  explicit TagReader(const Syntax& syntax) : syntax_(syntax), text_(syntax.files[kMainFile]->text()) {}

  Tags read() && {
    const std::vector<ScannedTag> all = scan_tags(syntax_);
    tags_.samples.reserve(all.size());
    for (const ScannedTag& scanned : all) {
      if (scanned.is_near_miss) {
        explain_near_miss(scanned.tag);
      } else {
        read_tag(scanned);
      }
    }
    return std::move(tags_);
  }

 private:
  enum class Escapes : uint8_t { Keep, Read };

  void complain(Span where, std::string message) {
    tags_.diagnostics.push_back({{kMainFile, where}, Severity::Error, "syntax", as_sentence(std::move(message))});
  }

  /// Or its author would trust a sample that is never checked.
  void explain_near_miss(const Tag& tag) {
    const std::string advice = tag.keyword.in(text_) == keyword_of(tag.kind)
                                   ? fmt::format("As a tag it takes {}.", describe_argument(syntax_, tag.kind))
                                   : fmt::format("The tag is `{}`.", keyword_of(tag.kind));
    tags_.diagnostics.push_back({{kMainFile, tag.keyword},
                                 Severity::Information,
                                 "unclear-notation",
                                 fmt::format("`{}` is read as a plain comment. {}", tag.keyword.in(text_), advice)});
  }

  void read_tag(const ScannedTag& scanned) {
    const Tag& tag = tags_.all.emplace_back(scanned.tag);
    switch (tag.kind) {
      case Tag::Kind::Sample:
      case Tag::Kind::Reject: return read_sample(scanned);
      case Tag::Kind::Tree: return read_tree(scanned);
      case Tag::Kind::Ambiguous:
        return has_option(tag, "only", text_) ? read_flaw(scanned) : read_rule_tag(scanned, tags_.ambiguous);
      case Tag::Kind::Scanner: return read_path(tag, tags_.scanner);
      case Tag::Kind::Model: return read_path(tag, tags_.model);
      case Tag::Kind::Treebank: return;
      case Tag::Kind::Token:
      case Tag::Kind::Skip: return read_token(tag);
      case Tag::Kind::Indent: return read_indent(tag);
      case Tag::Kind::Head: return read_rule_tag(scanned, tags_.heads);
      case Tag::Kind::Start:
        if (is_usable_setting(tag, tags_.start.has_value())) tags_.start = mention(tag.argument);
        return;
      case Tag::Kind::Lexer:
        if (is_usable_setting(tag, tags_.lexer.has_value())) tags_.lexer = lexer_at(tag.argument);
        return;
      case Tag::Kind::Parser:
        if (is_usable_setting(tag, tags_.parser.has_value())) tags_.parser = parser_named(tag.argument.in(text_));
        return;
      case Tag::Kind::Notation:
        // Detection has read it, before the file was read.
        is_usable_setting(tag, false);
        return;
    }
  }

  bool is_usable_setting(const Tag& tag, bool is_set) {
    if (tag.argument.empty()) {
      complain(tag.whole, fmt::format("{} needs a name after it", tag.keyword.in(text_)));
    } else if (is_set) {
      complain(tag.whole, fmt::format("the file already has a {} tag", tag.keyword.in(text_)));
    }
    return !tag.argument.empty() && !is_set;
  }

  bool has_rule_below(const ScannedTag& scanned) {
    if (scanned.below == kNone) {
      complain(scanned.tag.keyword, fmt::format("{} has no rule below it", scanned.tag.keyword.in(text_)));
    }
    return scanned.below != kNone;
  }

  void read_rule_tag(const ScannedTag& scanned, std::vector<RuleTag>& found) {
    if (has_rule_below(scanned)) found.push_back({scanned.tag, scanned.below});
  }

  void read_flaw(const ScannedTag& scanned) {
    std::optional<Sample> sample = sample_of(scanned, "any");
    if (sample && has_rule_below(scanned))
      tags_.accepted_flaws.push_back({{scanned.tag, scanned.below}, std::move(*sample)});
  }

  void read_path(const Tag& tag, std::optional<PathTag>& found) {
    const std::optional<Span> path = path_in_argument(text_, tag.argument);
    if (path && is_usable_setting(tag, found.has_value()))
      found = {tag, std::string(path->in(text_)), {kMainFile, *path}};
  }

  void read_token(const Tag& tag) {
    const std::vector<Span> words = words_of_argument(text_, tag.argument);
    const bool is_named = tag.kind == Tag::Kind::Token;
    if (std::optional<Expression> pattern = pattern_in_argument(text_, tag.argument, words[is_named ? 1 : 0].begin)) {
      tags_.tokens.push_back(
          {tag, is_named ? std::optional(mention_token(words[0])) : std::nullopt, std::move(*pattern)});
    }
  }

  void read_indent(const Tag& tag) {
    if (!is_usable_setting(tag, tags_.indent.has_value())) return;
    const std::vector<Span> words = words_of_argument(text_, tag.argument);
    tags_.indent = {tag, mention_token(words[0]), mention_token(words[1]), mention_token(words[2])};
  }

  /// A literal is no name, so it follows no rename.
  Mention mention_token(Span where) {
    return is_name_start(text_[where.begin]) ? mention(where)
                                             : Mention{{kMainFile, where}, std::string(where.in(text_))};
  }

  Mention mention(Span where, std::string_view spelling) {
    const std::string_view name = without_angle_brackets(spelling);
    if (name.size() < spelling.size()) where = {where.begin + 1, where.end - 1};
    return tags_.mentions.emplace_back(Mention{{kMainFile, where}, std::string(name)});
  }
  Mention mention(Span where) { return mention(where, where.in(text_)); }

  std::optional<LexerKind> lexer_at(Span where) {
    std::string problem = syntax_.notation->lexer_problem(where.in(text_));
    if (problem.empty()) return syntax_.notation->lexer_named(where.in(text_));
    complain(where, std::move(problem));
    return std::nullopt;
  }

  void read_sample(const ScannedTag& scanned) {
    std::optional<Sample> sample = sample_of(scanned, scanned.tag.kind == Tag::Kind::Reject ? "0" : "1");
    last_sample_is_broken_ = !sample;
    if (sample) tags_.samples.push_back(std::move(*sample));
  }

  /// Nothing if it is malformed.
  std::optional<Sample> sample_of(const ScannedTag& scanned, std::string parses) {
    const size_t complaints = tags_.diagnostics.size();
    Sample sample{.tag = scanned.tag, .parses = std::move(parses)};
    if (scanned.unclosed) {
      complain(scanned.tag.whole, "these options have no closing `)`");
    } else {
      read_options(sample);
    }
    if (!sample.files.empty() && !scanned.lines.empty()) {
      complain(sample.tag.argument, "a sample has `file=` or text, not both");
    }
    if (sample.files.empty() && (!sample.excluded.empty() || sample.snapshot)) {
      complain(sample.tag.whole, "`except=` and `snapshot` go with `file=`");
    }
    if (sample.snapshot && sample.parses == "0") {
      complain(sample.tag.whole, "a rejected text has no tree, so it takes no `snapshot`");
    }
    sample.text = text_of(scanned, sample.escaped ? Escapes::Read : Escapes::Keep);
    return tags_.diagnostics.size() > complaints ? std::nullopt : std::optional(std::move(sample));
  }

  void read_options(Sample& sample) {
    const auto known =
        sample.tag.kind == Tag::Kind::Ambiguous ? std::span<const std::string_view>(kFlawOptions) : kSampleOptions;
    for (const TagOption& option : sample.tag.options) {
      const std::string_view name = option.name.in(text_);
      const Span whole{option.name.begin, option.value.end};
      if (std::ranges::count(known, name) == 0) {
        return complain(
            whole, fmt::format("{} is none of the options {}; if it is the sample's text, put a blank before the `(`",
                               quoted_excerpt(name),
                               listed(std::vector<std::string>(known.begin(), known.end()), "and", known.size())));
      }
      if (name == "escaped" || name == "only") {
        sample.escaped |= name == "escaped";
        if (!option.value.empty()) complain(whole, fmt::format("`{}` takes no value", name));
      } else if (name == "snapshot") {
        sample.snapshot = option.value.in(text_);
      } else if (option.value.empty()) {
        complain(whole, fmt::format("`{}=` needs a value", name));
      } else if (name == "from") {
        sample.from = mention(option.value);
      } else if (name == "parses") {
        read_parses(option.value, sample);
      } else if (name == "lexer") {
        sample.lexer = lexer_at(option.value);
      } else if (name == "except") {
        sample.excluded.emplace_back(option.value.in(text_));
      } else {
        sample.files = option.value.in(text_);
      }
    }
  }

  void read_parses(Span where, Sample& sample) {
    std::string_view value = where.in(text_);
    if (sample.tag.kind == Tag::Kind::Reject) return complain(where, "@reject takes no `parses=`: it expects none");
    if (value != "any" && value != "infinite" && !std::ranges::all_of(value, is_digit)) {
      return complain(where, "`parses=` takes a number, `any` or `infinite`");
    }
    while (value.size() > 1 && value.front() == '0') value.remove_prefix(1);
    sample.parses = value;
  }

  MappedText text_of(const ScannedTag& scanned, Escapes escapes) {
    MappedText text(scanned.tag.whole.end);
    for (size_t index = 0; index < scanned.lines.size(); ++index) {
      Span line = scanned.lines[index];
      if (index > 0) text.append("\n", {scanned.lines[index - 1].end, scanned.lines[index - 1].end + 1});
      if (escapes == Escapes::Read) line = append_through_escapes(line, text);
      text.append(line.in(text_), line);
    }
    return text;
  }

  /// Returns what is left after the last escape.
  Span append_through_escapes(Span line, MappedText& text) {
    for (size_t plain = 0; (plain = line.in(text_).find('\\')) != std::string_view::npos;) {
      const Span before{line.begin, line.begin + static_cast<uint32_t>(plain)};
      text.append(before.in(text_), before);
      const std::optional<SpelledByte> escape = read_byte_escape(Span{before.end, line.end}.in(text_));
      if (!escape) {
        complain({before.end, std::min(before.end + 2, line.end)}, R"(an escape is \n, \r, \t, \\ or \xHH)");
        return {line.end, line.end};
      }
      line.begin = before.end + escape->length;
      text.append({&escape->byte, 1}, {before.end, line.begin});
    }
    return line;
  }

  void read_tree(const ScannedTag& scanned) {
    const Tag& tag = scanned.tag;
    const MappedText text = text_of(scanned, Escapes::Keep);
    BracketTrees read = read_bracket_trees(text.text());
    if (read.error) return complain(text.in_file(read.error->span), read.error->message);
    if (read.trees.size() != 1) return complain(tag.whole, "@tree takes one tree, such as [S [NP I] [VP slept]]");
    for (BracketNode& node : read.trees[0].nodes) {
      node.where = text.in_file(node.where);
      if (!node.is_word && !node.text.empty()) mention(node.where, node.text);
    }
    if (last_sample_is_broken_) return;
    if (tags_.samples.empty()) return complain(tag.keyword, "@tree has no sample above it");
    Sample& sample = tags_.samples.back();
    if (sample.parses == "0") return complain(tag.keyword, "the sample above must be rejected, so it has no tree");
    if (sample.tree) return complain(tag.keyword, "the sample above already has a @tree");
    sample.tree = {tag, std::move(read.trees[0])};
  }

  const Syntax& syntax_;
  std::string_view text_;
  Tags tags_;
  bool last_sample_is_broken_ = false;
};

}  // namespace

bool Tags::is_ambiguous_on_purpose(RuleId rule) const {
  return std::ranges::find(ambiguous, rule, &RuleTag::rule) != ambiguous.end();
}

std::string_view without_angle_brackets(std::string_view name) {
  return name.size() > 2 && name.front() == '<' && name.back() == '>' ? name.substr(1, name.size() - 2) : name;
}

Tags read_tags(const Syntax& syntax) { return TagReader(syntax).read(); }

}  // namespace earley::inline syntax
