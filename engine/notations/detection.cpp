// Tells a file's notation. Each notation says how confident it is from the text alone, and the readers then run in that
// order. The first that finds the file sound is right.
//
// Take a .g file with `%%` and `%ignore`. Lark answers Marked, yacc Likely and bnf Possible. Lark's reader runs first;
// if it fails on most of the rules, yacc's gets its turn.
#include "engine/notations/detection.h"

#include <fmt/core.h>

#include <map>

#include "engine/notations/foreign.h"
#include "engine/notations/registry.h"
#include "engine/notations/trial_reading.h"
#include "engine/syntax/cursor.h"
#include "engine/text/display.h"
#include "engine/text/limits.h"

namespace earley::inline notations {
namespace {

/// Also true at the start of a line, which may be inside a block comment.
bool follows_comment_mark(std::string_view text, size_t offset) {
  constexpr size_t kFarthestMark = 200;
  std::string_view before = text.substr(offset - std::min(offset, kFarthestMark), std::min(offset, kFarthestMark));
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  while (!before.empty() && is_blank(before.back())) before.remove_suffix(1);
  const bool is_in_quotes = std::ranges::count(before, '"') % 2 != 0 || std::ranges::count(before, '\'') % 2 != 0;
  return before.empty() || (!is_in_quotes && std::string_view("/#;*-%").find(before.back()) != std::string_view::npos);
}

/// What `@notation` in a comment names, or null.
const Notation* tagged_notation(std::string_view text) {
  constexpr std::string_view kTag = "@notation";
  for (size_t at = text.find(kTag); at != std::string_view::npos; at = text.find(kTag, at + 1)) {
    const size_t begin = std::min(text.find_first_not_of(" \t", at + kTag.size()), text.size());
    const size_t end = std::find_if_not(text.begin() + begin, text.end(), is_name_part) - text.begin();
    if (begin == at + kTag.size() || !follows_comment_mark(text, at)) continue;
    if (const Notation* notation = notation_named(text.substr(begin, end - begin))) return notation;
  }
  return nullptr;
}

Syntax set_aside(const SharedFile& file, const Notation& notation, std::string message,
                 Severity severity = Severity::Information) {
  const std::string_view code = severity == Severity::Information ? "notation" : "limit";
  const Span start = file->line(0);
  return {.notation = &notation,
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
  NotationFinder(const SharedFile& file, const ReadOptions& options) : file_(file), options_(options) {
    if (options.hint != nullptr) named_ = front_end_of(*options.hint);
    for (const FrontEnd* each : front_ends()) {
      if (std::ranges::count(each->notation.extensions, file->extension()) > 0) named_ = each;
    }
  }

  Syntax read() && {
    if (const Notation* tagged = tagged_notation(file_->text())) {
      if (tagged->is_read()) return take(front_end_of(*tagged));
      return set_aside(file_, *tagged, "This file is not analysed, as its `@notation` tag asks.");
    }
    if (const std::string_view kind = foreign_by_extension(*file_); !kind.empty()) return other(kind);
    // The usual case takes one pass.
    const FrontEnd* const usual = names_a_notation() ? named_ : last_resort_;
    if ((names_a_notation() || (confidence(usual) >= Confidence::Suggested && !is_claimed())) &&
        trial(usual).is_clean())
      return take(usual);

    const ForeignSign foreign = foreign_sign(file_);
    const std::vector<const FrontEnd*> marked = ranked(std::max(foreign.confidence, Confidence::Suggested));
    if (!marked.empty() && trial(marked.front()).is_clean()) return take(marked.front());
    const auto sound = std::ranges::find_if(marked, [&](const FrontEnd* each) {
      return confidence(each) == Confidence::Certain || trial(each).is_mostly_sound();
    });
    const bool is_foreign = foreign.confidence != Confidence::None && sound == marked.end();
    if (keeps_previous(is_foreign)) return take(front_end_of(*options_.previous));
    if (is_foreign)
      return names_a_notation() && trial(named_).has_one_slip() ? take(named_) : other(foreign.looks_like);
    if (sound != marked.end()) return take(*sound);
    if (names_a_notation() && trial(named_).is_mostly_sound() && !trial(named_).syntax.rules.empty())
      return take(named_);
    for (const FrontEnd* each : ranked(Confidence::None)) {
      if (each != last_resort_ && beats_last_resort(each)) return take(each);
    }
    return read_as_last_resort();
  }

 private:
  bool names_a_notation() const { return named_ != nullptr && named_ != last_resort_; }

  /// The last resort reads much that is meant otherwise. Where only the content tells, a sure sign goes first.
  bool is_claimed() { return named_ == nullptr && !ranked(Confidence::Marked).empty(); }

  Confidence confidence(const FrontEnd* front_end) {
    const auto [found, is_new] = confidences_.try_emplace(front_end);
    if (is_new) found->second = front_end->sniff(file_);
    return found->second;
  }

  /// The notations that are more confident than `floor`, the most confident first.
  std::vector<const FrontEnd*> ranked(Confidence floor) {
    std::vector<const FrontEnd*> all(front_ends().begin(), front_ends().end());
    std::erase_if(all, [&](const FrontEnd* each) { return confidence(each) <= floor; });
    std::ranges::stable_sort(all, std::greater(), [&](const FrontEnd* each) { return confidence(each); });
    return all;
  }

  Syntax run_reader(const FrontEnd* front_end) const {
    Syntax syntax{.notation = &front_end->notation, .files = {file_}};
    front_end->read(syntax, {options_.loader, options_.import_folders, options_.scanner_path});
    return syntax;
  }

  const TrialReading& trial(const FrontEnd* front_end) {
    auto found = trials_.find(front_end);
    if (found == trials_.end()) found = trials_.emplace(front_end, TrialReading(run_reader(front_end))).first;
    return found->second;
  }

  Syntax take(const FrontEnd* front_end) {
    const auto found = trials_.find(front_end);
    return found == trials_.end() ? run_reader(front_end) : std::move(found->second.syntax);
  }

  /// A half-typed line must not hand the file to another reader, even to one that happens to accept it.
  bool keeps_previous(bool looks_foreign) {
    if (options_.previous == nullptr || !options_.previous->is_read()) return false;
    const TrialReading& before = trial(front_end_of(*options_.previous));
    if (looks_foreign) return before.has_one_slip();
    return before.errors > 0 && before.errors < before.sound_definitions;
  }

  /// For a file with no mark that holds, where only the readers can tell.
  bool beats_last_resort(const FrontEnd* front_end) {
    if (confidence(last_resort_) > Confidence::Possible) return false;
    const TrialReading& own = trial(front_end);
    const TrialReading& rival = trial(last_resort_);
    if (std::ranges::count(own.syntax.rules, Rule::Kind::Rule, &Rule::kind) == 0) return false;
    if (own.errors > rival.errors || (own.errors == rival.errors && named_ == last_resort_)) return false;
    // A tool refuses a name with no rule, which in textbook style is a terminal.
    const NameUse use = name_use(own.syntax);
    if (rival.syntax.conventions.bare_names_are_terminals && use.undefined > 0 && own.errors == rival.errors) {
      return options_.previous == &front_end->notation && use.undefined < use.defined;
    }
    return own.has_only_typos() && looks_like_grammar(own, use);
  }

  Syntax read_as_last_resort() {
    const TrialReading& reading = trial(last_resort_);
    const Notation& notation = last_resort_->notation;
    if (names_a_notation() && !reading.is_clean()) return take(named_);
    const bool is_named = named_ == last_resort_;
    const bool is_own_extension = is_named && std::ranges::count(notation.shared_extensions, file_->extension()) == 0;
    const NameUse use = name_use(reading.syntax);
    const bool is_grammar = (is_own_extension && (reading.errors == 0 || !reading.syntax.rules.empty())) ||
                            looks_like_grammar(reading, use);
    if (is_grammar && (reading.has_only_typos() || (is_named && reading.is_mostly_sound()))) return take(last_resort_);
    if (names_a_notation()) return take(named_);
    if ((!is_grammar && (use.defined == 0 || use.calls > 0)) || reading.syntax.rules.size() < 2) {
      return set_aside(file_, kNoNotation, "No grammar was found in this file. If it has one, " + advice());
    }
    const auto first_error = std::ranges::find(reading.syntax.diagnostics, "syntax", &Diagnostic::code);
    Syntax syntax = other("a grammar in a notation of its own");
    if (first_error != reading.syntax.diagnostics.end()) {
      syntax.diagnostics[0].related.push_back(
          {first_error->where, fmt::format("As {}, it first fails here. {}", notation.name, first_error->message)});
    }
    return syntax;
  }

  /// Settings and programs have `name = value` lines too. But their names make calls, or lead to no other line.
  bool looks_like_grammar(const TrialReading& reading, const NameUse& use) {
    if (confidence(last_resort_) >= Confidence::Suggested) return true;
    if (use.has_choice) return use.defined > 0 || reading.errors <= 1;
    if (use.calls > 0 || reading.syntax.rules.empty()) return false;
    if (use.defined > 0 && reading.errors <= reading.sound_definitions) return true;
    if (use.has_repetition && use.undefined == 0 && reading.is_clean()) return true;
    const Rule& first = reading.syntax.rules.front();
    const Definition& place = first.definitions.front();
    const bool is_being_typed = reading.syntax.rules.size() == 1 && reading.errors <= (first.damaged ? 1 : 0) &&
                                file_->line_of(place.whole.begin) == file_->line_of(place.whole.end);
    const std::string_view mark = Span{place.name.span.end, place.body.begin}.in(file_->text());
    return is_being_typed || (reading.is_clean() && mark.find('=') == std::string_view::npos &&
                              !trial(last_resort_).syntax.conventions.bare_names_are_terminals);
  }

  std::string advice() const {
    return fmt::format("name its notation in a comment, such as `@notation {}`. The notations are {}.",
                       last_resort_->notation.name, listed(notation_names(), "and", front_ends().size()));
  }

  Syntax other(std::string_view looks_like) const {
    return set_aside(
        file_, kOtherNotation,
        fmt::format("This looks like {}, so it is not analysed. If that is wrong, {}", looks_like, advice()));
  }

  const SharedFile& file_;
  const ReadOptions& options_;
  /// The registry's last notation reads what no other claims.
  const FrontEnd* last_resort_ = front_ends().back();
  /// By the file's extension or by the editor. Null where neither names one.
  const FrontEnd* named_ = nullptr;
  std::map<const FrontEnd*, Confidence> confidences_;
  std::map<const FrontEnd*, TrialReading> trials_;
};

}  // namespace

Syntax read_grammar(const SharedFile& file, const ReadOptions& options) {
  if (file->text().size() > kMaxGrammarBytes) {
    return set_aside(file, kNoNotation,
                     fmt::format("This file is larger than the limit of {} MiB for a grammar.", kMaxGrammarBytes >> 20),
                     Severity::Warning);
  }
  Syntax syntax = with_capped_errors(NotationFinder(file, options).read());
  std::ranges::sort(syntax.code);
  syntax.hint = options.hint;
  syntax.import_folders = options.import_folders;
  syntax.scanner_path = options.scanner_path;
  return syntax;
}

}  // namespace earley::inline notations
