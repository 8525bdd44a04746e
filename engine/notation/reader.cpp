// Tells the notation by trying the likely readers: the one that finds the file sound is right.
#include "engine/notation/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "engine/notation/bnf/dialect.h"
#include "engine/notation/file_kinds.h"
#include "engine/notation/pasted.h"
#include "engine/notation/walk.h"
#include "engine/text/limits.h"

namespace earley {
namespace {

/// One reader's result, and how well it went.
struct TrialReading {
  Syntax syntax;
  size_t errors = 0;
  /// Those at a pasted character, which say nothing against the notation.
  size_t pasting_errors = 0;
  /// Typing mistakes differ, but a feature of another notation gives the same error again and again.
  size_t repeats_of_one_error = 0;
  size_t sound_definitions = 0;
  /// In rules and comments. One error may make a reader pass over much.
  size_t bytes_read = 0;

  explicit TrialReading(Syntax read) : syntax(std::move(read)) {
    std::map<std::string_view, size_t> times;
    for (const Diagnostic& diagnostic : syntax.diagnostics) {
      if (diagnostic.code != "syntax" || diagnostic.where.file != kMainFile) continue;
      ++errors;
      const Span span = diagnostic.where.span;
      const auto pasted = find_pasted(syntax.files[kMainFile]->text(), span);
      pasting_errors += syntax.notation != Notation::Bnf && pasted && pasted->span == span ? 1 : 0;
      repeats_of_one_error = std::max(repeats_of_one_error, ++times[diagnostic.message]);
    }
    for (const Rule& rule : syntax.rules) {
      sound_definitions += rule.definitions.size() - (rule.damaged ? 1 : 0);
      for (const Definition& definition : rule.definitions) bytes_read += definition.whole.size();
    }
    for (const Comment& comment : syntax.comments) bytes_read += comment.where.span.size();
    sound_definitions += syntax.ignored.size() + syntax.imports.size();
  }

  bool is_clean() const { return errors == 0 && !syntax.rules.empty(); }
  /// Enough where something else speaks for this notation.
  bool is_mostly_sound() const { return errors - pasting_errors <= std::max<size_t>(1, sound_definitions); }
  /// Enough even where something speaks against it.
  bool has_one_slip() const { return errors == 1 && sound_definitions > 2; }
  /// Enough on its own.
  bool has_only_typos() const {
    constexpr size_t kFewLines = 300;
    if (syntax.rules.empty() || (errors > 0 && syntax.files[kMainFile]->text().size() > kFewLines + 2 * bytes_read)) {
      return false;
    }
    if (errors <= std::min<size_t>(2, sound_definitions + 1)) return true;
    return repeats_of_one_error == 1 ? errors <= std::min<size_t>(5, 3 * sound_definitions)
                                     : repeats_of_one_error == 2 && errors * 4 <= sound_definitions;
  }
};

struct NameUse {
  size_t defined = 0;
  size_t undefined = 0;
  size_t calls = 0;
  bool has_choice = false;
  bool has_repetition = false;
};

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

Syntax set_aside(const SharedFile& file, Notation notation, std::string message,
                 Severity severity = Severity::Information) {
  const std::string_view code = severity == Severity::Information ? "notation" : "limit";
  const Span start = file->line(0);
  return {.notation = notation,
          .files = {file},
          .diagnostics = {{{kMainFile, {start.begin, start.begin}}, severity, code, std::move(message)}}};
}

/// Turns each file's first error past the limit into a notice, and drops the later ones.
Syntax with_capped_errors(Syntax syntax) {
  if (syntax.diagnostics.size() <= kMaxSyntaxErrors) return syntax;
  std::vector<size_t> counts(syntax.files.size());
  std::vector<Diagnostic> kept;
  for (Diagnostic& diagnostic : syntax.diagnostics) {
    const size_t count = diagnostic.code == "syntax" ? ++counts[diagnostic.where.file] : 0;
    if (count <= kMaxSyntaxErrors) {
      kept.push_back(std::move(diagnostic));
    } else if (count == kMaxSyntaxErrors + 1) {
      kept.push_back({diagnostic.where, Severity::Warning, "limit",
                      fmt::format("Only the first {} syntax errors of a file are shown.", kMaxSyntaxErrors)});
    }
  }
  syntax.diagnostics = std::move(kept);
  return syntax;
}

class NotationFinder {
 public:
  NotationFinder(const SharedFile& file, const ReadOptions& options)
      : file_(file), options_(options), hint_(notation_of_extension(*file)) {}

  Syntax read() && {
    if (const auto tagged = tagged_notation(file_->text())) return take(*tagged);
    if (is_plainly(hint_.value_or(Notation::Bnf))) return take(hint_.value_or(Notation::Bnf));

    const auto signature = signature_of(file_, dialect());
    const bool is_foreign = signature && !has_reader(signature->notation);
    if (signature && !is_foreign && trial(signature->notation).is_clean()) return take(signature->notation);
    if (keeps_previous(is_foreign)) return take(*options_.previous);
    if (is_foreign) return names_a_tool() && trial(*hint_).has_one_slip() ? take(*hint_) : other(signature->looks_like);
    if (signature && (signature->notation == Notation::Antlr || trial(signature->notation).is_mostly_sound())) {
      return take(signature->notation);
    }
    if (names_a_tool() && trial(*hint_).is_mostly_sound() && !trial(*hint_).syntax.rules.empty()) return take(*hint_);
    return read_unsigned();
  }

 private:
  static bool has_reader(Notation notation) { return notation != Notation::Other && notation != Notation::None; }

  /// Whether the extension is Lark's, ANTLR's or yacc's.
  bool names_a_tool() const { return hint_ && *hint_ != Notation::Bnf; }

  const TrialReading& trial(Notation notation) {
    auto found = trials_.find(notation);
    if (found == trials_.end()) found = trials_.emplace(notation, TrialReading(run_reader(notation))).first;
    return found->second;
  }

  Syntax take(Notation notation) {
    const auto found = trials_.find(notation);
    return found == trials_.end() ? run_reader(notation) : std::move(found->second.syntax);
  }

  Syntax run_reader(Notation notation) const {
    switch (notation) {
      case Notation::Bnf: return read_bnf(file_);
      case Notation::Lark: return read_lark(file_, options_.loader);
      case Notation::Antlr: return read_antlr(file_, options_.loader);
      case Notation::Yacc: return read_yacc(file_);
      default: return set_aside(file_, notation, "This file is not analysed, as its `@notation` tag asks.");
    }
  }

  const bnf::Dialect& dialect() {
    if (!dialect_) dialect_ = bnf::survey(file_);
    return *dialect_;
  }

  /// The usual case, which takes one pass: the extension's reader finds no fault, or the rules have bnf's arrows.
  bool is_plainly(Notation notation) {
    if (notation == Notation::Bnf && (dialect().mark.empty() || bnf::is_weak_mark(dialect().mark))) return false;
    return trial(notation).is_clean();
  }

  /// A half-typed line must not hand the file to another reader, even to one that happens to accept it.
  bool keeps_previous(bool looks_foreign) {
    if (!options_.previous || !has_reader(*options_.previous)) return false;
    const TrialReading& before = trial(*options_.previous);
    if (looks_foreign) return before.has_one_slip();
    return before.errors > 0 && before.errors < before.sound_definitions;
  }

  /// Nothing marks the file, so it is Lark, bnf or neither.
  Syntax read_unsigned() {
    if (is_lark()) return take(Notation::Lark);
    const TrialReading& bnf = trial(Notation::Bnf);
    if (names_a_tool() && !bnf.is_clean()) return take(*hint_);
    // Many kinds of settings are kept in .cfg files.
    const bool is_named_bnf =
        hint_ == Notation::Bnf && extension_of(*file_) != ".cfg" && (bnf.errors == 0 || !bnf.syntax.rules.empty());
    const NameUse use = name_use(bnf.syntax);
    const bool is_grammar = is_named_bnf || looks_like_grammar(bnf, use);
    if (is_grammar && (bnf.has_only_typos() || (hint_ == Notation::Bnf && bnf.is_mostly_sound()))) {
      return take(Notation::Bnf);
    }
    if (names_a_tool()) return take(*hint_);
    if ((!is_grammar && (use.defined == 0 || use.calls > 0)) || bnf.syntax.rules.size() < 2) {
      return set_aside(file_, Notation::None,
                       "No grammar was found in this file. If it has one, name its notation in a comment: "
                       "`@notation bnf`, `lark`, `antlr` or `yacc`.");
    }
    const auto first_error = std::ranges::find(bnf.syntax.diagnostics, "syntax", &Diagnostic::code);
    Syntax syntax = other("a grammar in a notation of its own");
    if (first_error != bnf.syntax.diagnostics.end()) {
      syntax.diagnostics[0].related.push_back(
          {first_error->where, "As bnf, it first fails here. " + first_error->message});
    }
    return syntax;
  }

  bool is_lark() {
    if (dialect().mark != ":" && !dialect().mark.empty()) return false;
    const TrialReading& lark = trial(Notation::Lark);
    const TrialReading& bnf = trial(Notation::Bnf);
    if (std::ranges::count(lark.syntax.rules, Rule::Kind::Rule, &Rule::kind) == 0) return false;
    if (lark.errors > bnf.errors || (lark.errors == bnf.errors && hint_ == Notation::Bnf)) return false;
    // Lark refuses a name with no rule, which in textbook style is a terminal.
    const NameUse use = name_use(lark.syntax);
    if (dialect().style == bnf::Style::Textbook && use.undefined > 0 && lark.errors == bnf.errors) {
      return options_.previous == Notation::Lark && use.undefined < use.defined;
    }
    return lark.has_only_typos() && looks_like_grammar(lark, use);
  }

  /// Settings and programs have `name = value` lines too. But their names make calls, or lead to no other line.
  bool looks_like_grammar(const TrialReading& reading, const NameUse& use) {
    if (!dialect().mark.empty() && !bnf::is_weak_mark(dialect().mark)) return true;
    if (use.has_choice) return use.defined > 0 || reading.errors <= 1;
    if (use.calls > 0) return false;
    if (use.defined > 0 && reading.errors <= reading.sound_definitions) return true;
    if (use.has_repetition && use.undefined == 0 && reading.is_clean()) return true;
    const bool is_first_rule = reading.syntax.rules.size() == 1 && is_on_one_line(reading.syntax.rules[0]) &&
                               reading.errors <= (reading.syntax.rules[0].damaged ? 1 : 0);
    return is_first_rule || (reading.is_clean() && dialect().style != bnf::Style::Textbook && dialect().mark == ":");
  }

  bool is_on_one_line(const Rule& rule) const {
    const Span whole = rule.definitions[0].whole;
    return file_->line_of(whole.begin) == file_->line_of(whole.end);
  }

  Syntax other(std::string_view looks_like) const {
    return set_aside(
        file_, Notation::Other,
        fmt::format("This looks like {}, so it is not analysed. To read it as bnf, Lark, ANTLR or yacc, say "
                    "so in a comment: `@notation bnf`.",
                    looks_like));
  }

  const SharedFile& file_;
  const ReadOptions& options_;
  std::optional<Notation> hint_;
  std::optional<bnf::Dialect> dialect_;
  std::map<Notation, TrialReading> trials_;
};

}  // namespace

Syntax read_grammar(const SharedFile& file, const ReadOptions& options) {
  if (file->text().size() > kMaxGrammarBytes) {
    return set_aside(file, Notation::None,
                     fmt::format("This file is larger than the limit of {} MiB for a grammar.", kMaxGrammarBytes >> 20),
                     Severity::Warning);
  }
  Syntax syntax = with_capped_errors(NotationFinder(file, options).read());
  std::ranges::sort(syntax.code);
  return syntax;
}

}  // namespace earley
