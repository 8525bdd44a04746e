#include "engine/edit/names.h"

#include <algorithm>

#include "engine/analysis/sample_lexer.h"

namespace earley::editing {

class NameCollector {
 public:
  explicit NameCollector(NameIndex& index) : index_(index), syntax_(index.syntax()) {}

  void collect() {
    for (const Rule& rule : syntax_.rules) add_rule_name(rule);
    for (RuleId rule = 0; rule < syntax_.rules.size(); ++rule) collect_rule(rule);
    collect_declarations();
    collect_tags();
  }

 private:
  using Role = Occurrence::Role;

  void add_rule_name(const Rule& rule) {
    const auto id = static_cast<NameId>(index_.names_.size());
    const Name::Kind kind = rule.kind == Rule::Kind::Rule    ? Name::Kind::Rule
                            : rule.kind == Rule::Kind::Token ? Name::Kind::Token
                                                             : Name::Kind::Fragment;
    index_.names_.push_back({rule.name, kind, id});
    index_.ids_.try_emplace(rule.name, id);
    if (const Expression* literal = literal_of(rule))
      tokens_by_literal_.try_emplace({literal->text, literal->flags}, id);
  }

  NameId id_of(const std::string& text) {
    const auto [found, is_new] = index_.ids_.try_emplace(text, index_.names_.size());
    const bool is_terminal = syntax_.conventions.bare_names_are_terminals;
    if (is_new) index_.names_.push_back({text, is_terminal ? Name::Kind::BareTerminal : Name::Kind::Undefined});
    return found->second;
  }

  void add(Location where, NameId name, Role role, RuleId owner = kNone) {
    const std::string_view text = syntax_.text_at(where);
    const std::string& own = index_.names_[name].text;
    if (role != Role::Literal && text != own) {
      const bool is_quoted = text.size() == own.size() + 2 && (text[0] == '"' || text[0] == '\'');
      if (is_quoted || (text.starts_with('<') && text.ends_with('>'))) {
        where.span = {where.span.begin + 1, where.span.end - 1};
      } else {
        where.span.end = where.span.begin + std::min(text.find_first_of(" \t{[<"), text.size());
      }
    }
    if (!text.empty() && syntax_.notation->style.sigils.find(text[0]) != std::string_view::npos) ++where.span.begin;
    if (!where.span.empty()) index_.occurrences_.push_back({where, name, role, owner});
  }

  void collect_rule(RuleId id) {
    const Rule& rule = syntax_.rules[id];
    if (rule.implicit) return;
    for (const Definition& definition : rule.definitions) add(definition.name, id, Role::Definition, id);
    parameters_.clear();
    for (const Expression& parameter : rule.parameters) {
      parameters_[parameter.text] = static_cast<NameId>(index_.names_.size());
      index_.names_.push_back({parameter.text, Name::Kind::Parameter, id});
      add(parameter.where, parameters_[parameter.text], Role::Definition, id);
    }
    for (const Alternative& alternative : rule.alternatives) collect_expressions(alternative.items, Role::Use, id);
    for (const Alternative& alternative : rule.alternatives)
      collect_expressions(alternative.precedence, Role::Mention, id);
  }

  void collect_expressions(std::span<const Expression> expressions, Role role, RuleId owner) {
    const bool in_token = owner != kNone && syntax_.rules[owner].kind != Rule::Kind::Rule;
    walk_expressions(expressions, [&](const Expression& expression) {
      if (expression.kind == Expression::Kind::Name) {
        const auto parameter = parameters_.find(expression.text);
        const NameId name = parameter == parameters_.end() ? id_of(expression.text) : parameter->second;
        const bool is_action =
            name < syntax_.rules.size() && syntax_.rules[name].implicit && syntax_.rules[name].kind == Rule::Kind::Rule;
        if (!is_action) add(expression.where, name, role, owner);
      } else if (expression.kind == Expression::Kind::Literal && !in_token) {
        const auto token = tokens_by_literal_.find({expression.text, expression.flags});
        if (token != tokens_by_literal_.end()) add(expression.where, token->second, Role::Literal, owner);
      }
    });
  }

  void collect_declarations() {
    parameters_.clear();
    for (const Mention& mention : syntax_.mentions) add(mention.where, id_of(mention.name), Role::Mention);
    if (syntax_.start) add(syntax_.start->where, id_of(syntax_.start->name), Role::Mention);
    collect_expressions(syntax_.ignored, Role::Mention, kNone);
    for (const PrecedenceLevel& level : syntax_.precedence) collect_expressions(level.terminals, Role::Mention, kNone);
  }

  /// The words of a tag that are the names of rules or tokens.
  void add_words(Span span) {
    const std::string_view text = syntax_.files[kMainFile]->text();
    for (Span word{span.begin, span.begin}; word.begin < span.end; word.begin = ++word.end) {
      while (word.end < span.end && !is_space(text[word.end])) ++word.end;
      const Name* name = word.empty() ? nullptr : index_.find(word.in(text));
      if (name != nullptr && name->rule != kNone) add({kMainFile, word}, name->rule, Role::Tag);
    }
  }

  void collect_tags() {
    const Tags& tags = index_.language().tags();
    for (const Mention& mention : tags.mentions) add(mention.where, id_of(mention.name), Role::Tag);
    for (const RuleTag& head : tags.heads) add_words(head.tag.argument);
    for (const Sample& sample : tags.samples) {
      if (lexer_of_sample(index_.language(), sample) != kTokenNames) continue;
      add_words(sample.text.in_file());
      if (!sample.tree) continue;
      for (const BracketNode& node : sample.tree->tree.nodes) {
        if (node.is_word) add_words(node.where);
      }
    }
  }

  NameIndex& index_;
  const Syntax& syntax_;
  std::map<std::pair<std::string_view, std::string_view>, NameId> tokens_by_literal_;
  /// Of the rule being collected.
  std::map<std::string_view, NameId> parameters_;
};

NameIndex::NameIndex(const Language& language) : language_(&language) {
  NameCollector(*this).collect();
  const auto key = [](const Occurrence& occurrence) { return std::pair(occurrence.where, occurrence.name); };
  // They come in long sorted runs, which suit a merge.
  std::ranges::stable_sort(occurrences_, {}, [&](const Occurrence& one) { return std::pair(key(one), one.role); });
  const auto is_same = [&](const Occurrence& one, const Occurrence& other) { return key(one) == key(other); };
  occurrences_.erase(std::unique(occurrences_.begin(), occurrences_.end(), is_same), occurrences_.end());
  for (const Occurrence& occurrence : occurrences_) names_[occurrence.name].occurrences.push_back(&occurrence);
}

const Name* NameIndex::find(std::string_view text) const {
  const auto found = ids_.find(text);
  return found == ids_.end() ? nullptr : &names_[found->second];
}

const NameIndex::Writing& NameIndex::writing() const {
  std::call_once(writing_once_, [this] { writing_.emplace(syntax()); });
  return *writing_;
}

const Occurrence* NameIndex::at(uint32_t offset, FileId file) const {
  const auto after = std::ranges::upper_bound(occurrences_, Location{file, {offset, kNone}}, {}, &Occurrence::where);
  if (after != occurrences_.begin() && after[-1].where.file == file && after[-1].where.span.touches(offset)) {
    return &after[-1];
  }
  const bool on_bracket = after != occurrences_.end() && after->where.file == file &&
                          after->where.span.begin == offset + 1 && syntax().files[file]->text()[offset] == '<';
  return on_bracket ? &*after : nullptr;
}

std::span<const Occurrence> NameIndex::within(Location where) const {
  const auto from = [&](uint32_t offset) {
    return std::ranges::lower_bound(occurrences_, Location{where.file, {offset, 0}}, {}, &Occurrence::where);
  };
  return {from(where.span.begin), from(where.span.end)};
}

Span NameIndex::with_brackets(const Occurrence& occurrence) const {
  const std::string_view text = syntax().files[occurrence.where.file]->text();
  const Span span = occurrence.where.span;
  const bool has_them = text.substr(0, span.begin).ends_with('<') && text.substr(span.end).starts_with('>');
  return has_them ? Span{span.begin - 1, span.end + 1} : span;
}

std::vector<Location> NameIndex::definitions(const Name& name) const {
  std::vector<Location> found;
  for (const Occurrence* occurrence : name.occurrences) {
    if (occurrence->role == Occurrence::Role::Definition) found.push_back(occurrence->where);
  }
  return found;
}

std::vector<const Name*> NameIndex::counterparts(const NameIndex& other, const Name& name) const {
  std::vector<const Name*> found;
  for (const Location& definition : other.definitions(name)) {
    const std::string& path = other.syntax().files[definition.file]->path();
    for (FileId file = 0; file < syntax().files.size(); ++file) {
      if (syntax().files[file]->path() != path) continue;
      for (const Occurrence& same : within({file, definition.span})) {
        if (std::ranges::count(found, &name_of(same)) == 0) found.push_back(&name_of(same));
      }
    }
  }
  return found;
}

FileId NameIndex::file_at(const std::string& path) const {
  const auto found = std::ranges::find(syntax().files, path, &SourceFile::path);
  return found == syntax().files.end() ? kNone : static_cast<FileId>(found - syntax().files.begin());
}

const Expression* literal_of(const Rule& token) {
  const Expression* item = token.kind == Rule::Kind::Token ? sole_item(token) : nullptr;
  return item != nullptr && item->kind == Expression::Kind::Literal ? item : nullptr;
}

}  // namespace earley::editing
