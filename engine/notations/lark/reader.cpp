#include "engine/notations/lark/reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "engine/base/graph.h"
#include "engine/base/name_table.h"
#include "engine/notations/lark/body_parser.h"
#include "engine/notations/lark/bundled.h"
#include "engine/notations/lark/renaming.h"
#include "engine/notations/lark/scope.h"
#include "engine/syntax/import_paths.h"
#include "engine/syntax/rule_order.h"
#include "engine/syntax/walk.h"
#include "engine/text/limits.h"

namespace earley::lark {
namespace {

class Linker {
 public:
  Linker(Syntax& syntax, const FileLoader& loader) : syntax_(syntax), loader_(loader) {}

  std::vector<Rule> link_main() {
    Module main = read_module(syntax_, kMainFile);
    syntax_.ignored = std::move(main.ignored);
    walk_expressions(syntax_.ignored, [&](const Expression& item) {
      if (item.kind == Expression::Kind::Name) syntax_.mentions.push_back({item.where, item.text});
    });
    return link(std::move(main), Renaming()).rules();
  }

 private:
  using Imports = std::vector<const ImportStatement*>;

  Scope link(Module module, const Renaming& renaming) {
    open_files_.push_back(module.file);
    Scope scope;
    std::map<std::vector<std::string>, Imports> by_path;
    for (const ImportStatement& import : module.imports) by_path[import.path].push_back(&import);
    for (const ImportStatement& import : module.imports) {
      if (const Imports& same = by_path[import.path]; same[0] == &import) follow(same, renaming, scope);
    }
    scope.make_room_for(module.statements.size());
    for (Statement& statement : module.statements) {
      renaming.apply_to(statement.rule);
      scope.apply(std::move(statement), syntax_.diagnostics);
    }
    open_files_.pop_back();
    return scope;
  }

  /// All of a file's imports from one module share one copy of its rules.
  void follow(const Imports& imports, const Renaming& outer, Scope& scope) {
    Renaming renaming(outer, fmt::format("{}__", fmt::join(imports[0]->path, "__")));
    std::vector<std::string> wanted;
    for (const ImportStatement* import : imports) {
      for (const auto& [original, local] : import->names) {
        renaming.choose(original.name, wanted.emplace_back(outer.of(local.name)));
      }
    }
    const FileId file = open(*imports[0]);
    if (file != kNone) {
      for (Rule& rule : link(modules_.at(file), renaming).needed_by(wanted)) {
        if (scope.find(rule.name) == nullptr) {
          scope.add(std::move(rule));
        } else {
          error(imports[0]->where, fmt::format("`{}` is imported already.", rule.name));
        }
      }
    }
    for (const ImportStatement* import : imports) {
      syntax_.imports.push_back({import->where, file});
      for (const ImportedName& name : import->names) note_name(name, *import, file, outer, scope);
    }
  }

  void note_name(const ImportedName& name, const ImportStatement& import, FileId file, const Renaming& outer,
                 Scope& scope) {
    const std::string known_as = outer.of(name.local.name);
    syntax_.mentions.push_back({name.original.where, known_as});
    if (name.local.where != name.original.where) syntax_.mentions.push_back({name.local.where, known_as});
    if (scope.find(known_as) != nullptr) return;
    if (file != kNone) {
      syntax_.diagnostics.push_back({name.original.where, Severity::Warning, "undefined-symbol",
                                     fmt::format("`{}` gives no `{}`.", import.path.back(), name.original.name)});
    }
    // A stand-in, so that its uses are not reported as well.
    const Span span = name.local.where.span;
    scope.add({.name = known_as,
               .kind = Rule::Kind::Token,
               .definitions = {{name.local.where, span, {span.end, span.end}}},
               .damaged = true});
  }

  /// Reports why not, and then returns kNone.
  FileId open(const ImportStatement& import) {
    const FileId file = find_file(import);
    if (file == kNone) return kNone;
    if (std::ranges::count(open_files_, file) > 0) {
      error(import.where, fmt::format("`{}` imports itself through this import.", import.path.back()));
      return kNone;
    }
    // A module counts once for each way that it is reached, since each way has its own copy of the rules.
    imported_bytes_ += syntax_.files[file]->text().size();
    if (++import_count_ > kMaxImports || imported_bytes_ > kMaxGrammarBytes) {
      if (!std::exchange(is_over_limit_, true)) {
        syntax_.diagnostics.push_back({import.where, Severity::Warning, "limit", import_limit_message()});
      }
      return kNone;
    }
    if (!modules_.contains(file)) modules_.emplace(file, read_module(syntax_, file));
    return file;
  }

  /// A relative import looks beside its file first. Any other looks among Lark's own modules first.
  FileId find_file(const ImportStatement& import) {
    const std::string name = fmt::format("{}.lark", fmt::join(import.path, "/"));
    const SharedFile bundled = bundled_module(name);
    if (bundled && !import.is_relative) return file_id(bundled);

    const std::string path = path_beside(syntax_, import.where.file, name);
    if (const FileId known = file_at(syntax_, path); known != kNone) return known;
    const LoadedFile loaded = load_import(loader_, path);
    if (loaded.file || bundled) return file_id(loaded.file ? loaded.file : bundled);
    error(import.where, fmt::format("`{}` {}.", name, loaded.problem));
    return kNone;
  }

  FileId file_id(const SharedFile& file) {
    if (const FileId known = file_at(syntax_, file->path()); known != kNone) return known;
    syntax_.files.push_back(file);
    return static_cast<FileId>(syntax_.files.size() - 1);
  }

  void error(Location where, std::string message) {
    syntax_.diagnostics.push_back({where, Severity::Error, "import", std::move(message)});
  }

  Syntax& syntax_;
  const FileLoader& loader_;
  std::map<FileId, Module> modules_;
  std::vector<FileId> open_files_;
  size_t import_count_ = 0;
  size_t imported_bytes_ = 0;
  bool is_over_limit_ = false;
};

/// A terminal becomes one regex, so it can use neither a rule nor itself.
void check_terminals(Syntax& syntax) {
  NameTable rule_ids;
  for (const Rule& rule : syntax.rules) rule_ids.add(rule.name);
  std::vector<Graph::Edge> uses;
  const auto reject = [&](Rule* terminal, Location where, std::string message) {
    if (terminal != nullptr && std::exchange(terminal->damaged, true)) return;
    syntax.diagnostics.push_back({where, Severity::Error, "syntax", std::move(message)});
  };
  const auto check_use = [&](RuleId user, const Expression& item) {
    const RuleId used = item.kind == Expression::Kind::Name ? rule_ids.find(item.text) : kNone;
    if (used == kNone) return;
    if (syntax.rules[used].kind == Rule::Kind::Rule) {
      reject(user == kNone ? nullptr : &syntax.rules[user], item.where,
             fmt::format("`{}` is a rule, and only terminals can be used here.", syntax.text_at(item.where)));
    } else if (user != kNone) {
      uses.emplace_back(user, used);
    }
  };
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    if (syntax.rules[id].kind == Rule::Kind::Rule) continue;
    walk_rule(syntax.rules[id], [&](const Expression& item) { check_use(id, item); });
  }
  walk_expressions(syntax.ignored, [&](const Expression& item) { check_use(kNone, item); });

  const Components components = components_of(Graph(syntax.rules.size(), uses));
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    Rule& rule = syntax.rules[id];
    if (!components.on_cycle[id]) continue;
    reject(&rule, rule.where(),
           fmt::format("`{}` uses itself, which only a rule may do.", syntax.text_at(rule.where())));
  }
}

}  // namespace

void read(Syntax& syntax, const Imports& imports) {
  syntax.details = Details();
  syntax.rules = Linker(syntax, imports.loader).link_main();
  sort_as_written(syntax.rules);
  check_terminals(syntax);
  const auto start = std::ranges::find(syntax.rules, "start", &Rule::name);
  if (start != syntax.rules.end() && start->kind == Rule::Kind::Rule) syntax.start = {start->where(), start->name};
}

}  // namespace earley::lark
