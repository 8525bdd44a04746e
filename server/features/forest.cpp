// The explorer of a sample's or a witness's forest: as a page of text, and as data for a client's own view. The client
// keeps where its reader has got to, and sends that with each request.
#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/actions/tag_actions.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "protocol/uri.h"
#include "server/features/choice_ids.h"
#include "server/features/commands.h"
#include "server/features/editing_support.h"
#include "server/features/features.h"
#include "server/features/forest_subject.h"
#include "server/render/exploration_text.h"
#include "server/render/json.h"

namespace earley::inline features {
namespace {

constexpr uint32_t kMaxReadingsPerRequest = 16;
constexpr uint32_t kMaxChoicesPerRequest = 1'000;
constexpr size_t kMaxDecisionsPerRequest = 1'000;
constexpr size_t kRulesAbovePart = 6;
// A page of text cannot fold or page, so it has more readings and less of each.
constexpr uint32_t kReadingsInText = 4;
constexpr uint32_t kChoicesInText = 40;
constexpr size_t kTreeNodesInText = 400;

struct ChoiceDecision {
  ChoiceId choice;
  bool keep = true;
};
EARLEY_JSON(ChoiceDecision, choice, keep)

struct ForestParams {
  Target target;
  std::optional<std::string> format;
  std::optional<uint32_t> first;
  std::optional<uint32_t> count;
  std::optional<std::vector<ChoiceDecision>> decisions;
  std::optional<uint32_t> choices;
  std::optional<CharacterSpan> selection;
  std::optional<std::vector<CharacterSpan>> unfolded;

  bool wants_text() const { return format == "text"; }
};
EARLEY_JSON(ForestParams, target, format, first, count, decisions, choices, selection, unfolded)

ExploreOptions options_of(const Context& context, const ForestParams& params, const ChoiceIds& ids) {
  ExploreOptions options{.choices = {.stop = context.stop}, .first = params.first.value_or(0)};
  if (params.wants_text()) {
    options.count = kReadingsInText;
    options.choices.most = kChoicesInText;
    options.part.most_nodes = kTreeNodesInText;
  }
  if (params.count) options.count = std::min(*params.count, kMaxReadingsPerRequest);
  if (params.choices) options.choices.most = std::min(*params.choices, kMaxChoicesPerRequest);
  if (params.selection) options.choices.selection = ids.span_of(*params.selection);
  for (const CharacterSpan span : params.unfolded.value_or(std::vector<CharacterSpan>{})) {
    options.part.unfolded.push_back(ids.span_of(span));
  }
  if (!params.decisions) return options;
  if (params.decisions->size() > kMaxDecisionsPerRequest) {
    throw lsp::Error(lsp::ErrorCode::RequestFailed, fmt::format("The limit is {} decisions.", kMaxDecisionsPerRequest));
  }
  for (const ChoiceDecision& decision : *params.decisions) {
    options.rulings.push_back({ids.discriminant_of(decision.choice), decision.keep});
  }
  return options;
}

/// One request's view of a subject that has a forest.
class ForestReply {
 public:
  ForestReply(const Context& context, const Language& language, const ForestSubject& subject,
              const ForestParams& params)
      : context_(context),
        language_(language),
        subject_(subject),
        params_(params),
        ids_(language.grammar(), subject.text),
        readings_(language, subject.parse->forest, subject.text, subject.lexer, subject.reading),
        explored_(explore(readings_, subject.count, options_of(context, params, ids_))) {
    context.throw_if_cancelled();
  }

  const std::vector<ExploredReading>& readings() const { return explored_.readings; }
  /// A witness has no tag to put a tree below, and a file's tree is pinned by a snapshot.
  bool can_record() const { return subject_.sample != nullptr && subject_.sample->sample->files.empty(); }

  void add_to(lsp::Json& result) const {
    const std::string title =
        fmt::format("{} from {}", explored_.headline, excerpt(language_.grammar().symbol(subject_.rule).name));
    const std::string notice = subject_.loss.empty() ? explored_.obstacle : subject_.loss;
    result["title"] = title;
    if (!notice.empty()) result["message"] = notice;
    result["remaining"] = explored_.remaining.text;
    result["canRecord"] = can_record();
    result["decisions"] = decisions_json();
    result["choices"] = choices_json();
    result["choicesLeftOut"] = explored_.choices_left_out;
    if (params_.wants_text()) {
      ExplorationText page = exploration_text(readings_, explored_, title, notice);
      result["text"] = std::move(page.text);
      result["lines"] = {{"decisions", page.first_ruling_line}, {"choices", page.first_choice_line}};
    } else {
      add_graphs(result);
    }
  }

 private:
  lsp::Json location_of(Location where) const { return context_.location_of(language_.syntax(), where); }

  lsp::Json choice_json(const ShownChoice& shown, const ChoiceId& id) const {
    lsp::Json json{{"choice", id}, {"label", shown.label}, {"words", shown.words}};
    if (shown.about.symbol == kNone) json["label"] = excerpt(id.symbol);
    if (!shown.about.is_step()) return json;
    json["alternative"] = shown.detail;
    json["location"] =
        location_of(alternative_location(language_.syntax(), language_.grammar(), shown.about.production));
    return json;
  }

  lsp::Json decisions_json() const {
    lsp::Json all = lsp::Json::array();
    for (const ExploredRuling& ruling : explored_.rulings) {
      all.push_back(choice_json(ruling.shown, (*params_.decisions)[all.size()].choice));
      all.back()["keep"] = ruling.keeps;
      all.back()["applies"] = ruling.applies;
    }
    return all;
  }

  lsp::Json choices_json() const {
    lsp::Json all = lsp::Json::array();
    for (const ExploredChoice& choice : explored_.choices) {
      all.push_back(choice_json(choice.shown, ids_.id_of(choice.shown.about)));
      all.back()["leaves"] = choice.leaves;
      all.back()["taken"] = choice.is_taken;
      if (choice.share) all.back()["share"] = *choice.share;
    }
    return all;
  }

  void add_graphs(lsp::Json& result) const {
    JsonExporter exporter(language_, subject_.text, [this](Location where) { return location_of(where); });
    result["forest"] = exporter.forest(explored_.graph);
    lsp::Json& all = result["readings"] = lsp::Json::array();
    for (const ExploredReading& reading : explored_.readings) {
      all.push_back(exporter.tree(reading.view));
      if (reading.top != 0) all.back()["above"] = rules_above(reading);
      if (is_recorded(reading.tree)) all.back()["recorded"] = true;
    }
  }

  /// The nearest that have more words, from the top down.
  lsp::Json rules_above(const ExploredReading& reading) const {
    const std::vector<TreeNode>& nodes = reading.tree.nodes;
    lsp::Json above = lsp::Json::array();
    Span below = nodes[reading.top].span;
    for (uint32_t at = nodes[reading.top].parent; at != kNone && above.size() < kRulesAbovePart;
         at = nodes[at].parent) {
      const Symbol& symbol = language_.grammar().symbol(nodes[at].symbol);
      if (symbol.is_helper() || nodes[at].span == below) continue;
      below = nodes[at].span;
      above.insert(above.begin(), lsp::Json{{"symbol", symbol.name}, {"span", ids_.characters_of(below)}});
    }
    return above;
  }

  bool is_recorded(const Tree& tree) const {
    return can_record() && subject_.sample->sample->tree &&
           write_bracket_tree(subject_.sample->sample->tree->tree) ==
               write_bracket_tree(bracket_tree_of(language_.grammar(), tree, words_in(subject_.text)));
  }

  const Context& context_;
  const Language& language_;
  const ForestSubject& subject_;
  const ForestParams& params_;
  ChoiceIds ids_;
  ReadingList readings_;
  Exploration explored_;
};

lsp::Json forest_request(const Context& context, const ForestParams& params) {
  if (params.format.value_or("json") != "json" && !params.wants_text()) {
    throw lsp::Error(lsp::ErrorCode::InvalidParams, "format is json or text");
  }
  const SharedDocument document = context.document_at(lsp::path_of_uri(params.target.uri));
  const std::optional<ForestSubject> subject =
      document ? find_subject(context, *document, params.target) : std::nullopt;
  if (!subject) return nullptr;

  const Language& language = document->language();
  lsp::Json result{{"target", subject->target},
                   {"sentence", subject->text},
                   {"range", context.range_of(document->file(), subject->where)},
                   {"parses", subject->obstacle.empty() ? subject->count.text : "unknown"}};
  const std::string problem = why_no_forest(language, *subject);
  if (problem.empty()) {
    ForestReply(context, language, *subject, params).add_to(result);
    return result;
  }
  const std::string title = subject->obstacle.empty()
                                ? "no parse from " + excerpt(language.grammar().symbol(subject->rule).name)
                                : "no result";
  result["title"] = title;
  result["message"] = problem;
  if (params.wants_text()) result["text"] = fmt::format("{}\n{}\n\n{}\n", excerpt(subject->text), title, problem);
  return result;
}

void show_forest_command(const Context& context, const Target& target) {
  const lsp::Json result = forest_request(context, {.target = target, .format = "text"});
  if (result.is_null())
    throw lsp::Error(lsp::ErrorCode::RequestFailed, "There is no sample and no ambiguous rule here.");
  context.show_text("forest.txt", result["text"].get<std::string>());
}

void record_tree_command(const Context& context, const ForestParams& params) {
  const auto refusal = [](const std::string& why) { return lsp::Error(lsp::ErrorCode::RequestFailed, why); };
  const SharedDocument found = context.document_at(lsp::path_of_uri(params.target.uri));
  if (!found) throw refusal("The grammar is gone.");
  const Document& document = *found;
  const std::optional<ForestSubject> subject = find_subject(context, document, params.target);
  if (!subject || !why_no_forest(document.language(), *subject).empty()) throw refusal("There is no tree to record.");
  const ForestParams one{
      .target = params.target, .first = params.first, .count = 1, .decisions = params.decisions, .choices = 0};
  const ForestReply reply(context, document.language(), *subject, one);
  if (!reply.can_record()) throw refusal("Only a sample that is written in the grammar can have a @tree.");
  if (reply.readings().empty()) throw refusal("There is no tree to record.");

  const editing::EditContext edit_context(document.names(), {});
  editing::Change change = editing::record_tree(edit_context, *subject->sample, reply.readings().front().tree);
  if (change.is_refused()) throw refusal(change.refusal);
  const SourceFile& file = document.file();
  const lsp::JsonText edit =
      context.workspace_edit({{file.path(), text_edits_for_client(context, file, std::move(change.edits))}});
  context.effects->apply_edit("Record the tree", lsp::Json(edit));
}

}  // namespace

void add_forest(Handlers& handlers) {
  handlers.request("earley/forest", forest_request);
  handlers.command(kShowForestCommand, show_forest_command);
  handlers.command(kRecordTreeCommand, record_tree_command);
}

}  // namespace earley::inline features
