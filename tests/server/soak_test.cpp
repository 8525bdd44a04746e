// Types grammars in character by character, between random edits, requests and cancellations.
//
//   EARLEY_SOAK_OPERATIONS=100000 EARLEY_SOAK_GRAMMARS=folder EARLEY_SOAK_SEED=7 server_tests -tc='soak*'
#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "server/native/disk.h"
#include "tests/server/probes.h"

namespace earley::testing {
namespace {

constexpr size_t kLargestSoakGrammar = 4'000;
constexpr size_t kMostOwedReplies = 8;

std::string soak_setting(const char* name, const char* fallback) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

ClientOptions soak_client_options(bool is_like_neovim) {
  ClientOptions options{.settings = {{"budget", 0.01}, {"dimUncovered", true}, {"pictures", !is_like_neovim}},
                        .session = with_probes()};
  options.capabilities["textDocument"]["codeAction"]["resolveSupport"]["properties"] = Json::array({"edit"});
  if (is_like_neovim) options.capabilities["general"]["positionEncodings"] = Json::array({"utf-8"});
  return options;
}

class Typist {
 public:
  Typist(std::mt19937& random, const SourceFile& grammar)
      : random_(random),
        grammar_(grammar.text()),
        name_(std::filesystem::path(grammar.path()).filename()),
        is_like_neovim_(below(2) == 0),
        client_(soak_client_options(is_like_neovim_)) {
    for (const auto& neighbour :
         std::filesystem::directory_iterator(std::filesystem::path(grammar.path()).parent_path())) {
      const SharedFile file = read_regular_file(neighbour.path(), 10 * kLargestSoakGrammar).file;
      if (file) client_.write_file(neighbour.path().filename(), file->text());
    }
  }

  /// Types about as much of the grammar's end as `operations` allows, and returns how many it took.
  size_t run(size_t operations) {
    size_t typed = character_start(grammar_, grammar_.size() - std::min(grammar_.size(), operations / 2));
    client_.open(name_, std::string(grammar_.substr(0, typed)));
    for (; typed < grammar_.size(); ++operations_) {
      if (below(2) == 0) {
        const size_t next = character_start(grammar_, typed + 1);
        client_.edit(name_, {size(), size()}, grammar_.substr(typed, next - typed));
        typed = next;
      } else {
        do_something_else();
      }
    }
    collect_replies(0);
    compare_with_fresh_open();
    while (!undo_.empty()) undo();
    compare_with_fresh_open();
    return operations_ + 1;
  }

 private:
  /// The next place from `offset` on where an editor can have its cursor.
  static size_t character_start(std::string_view text, size_t offset) {
    const auto is_inside = [&] {
      return (text[offset] & 0xC0) == 0x80 || (offset > 0 && text.substr(offset - 1, 2) == "\r\n");
    };
    while (offset < text.size() && is_inside()) ++offset;
    return std::min(offset, text.size());
  }

  size_t below(size_t limit) { return random_() % limit; }
  uint32_t size() const { return client_.text(name_).size(); }
  uint32_t some_offset() { return character_start(client_.text(name_), below(size() + 1)); }

  void do_something_else() {
    const size_t choice = below(100);
    if (choice < 12 && !undo_.empty()) return undo();
    if (choice < 18) return damage();
    if (choice < 20) return client_.save(name_);
    if (choice < 22) return client_.wait_for_idle();
    if (choice < 23) return reopen();
    if (choice < 33 && !owed_.empty()) return client_.notify("$/cancelRequest", {{"id", owed_.back().id}});
    send_some_request();
    collect_replies(below(kMostOwedReplies));
  }

  void damage() {
    static const std::vector<std::string> kPieces{"",
                                                  "",
                                                  "\n",
                                                  "(",
                                                  ")",
                                                  "|",
                                                  "\"",
                                                  "'",
                                                  "/",
                                                  "*",
                                                  "{",
                                                  ";",
                                                  ":",
                                                  "é",
                                                  "😀",
                                                  "%%",
                                                  "// @sample a\n",
                                                  "# @sample\n",
                                                  "// @ambiguous\n",
                                                  "/* @reject x */"};
    const std::string& text = client_.text(name_);
    const uint32_t begin = some_offset();
    const Span span{begin, static_cast<uint32_t>(character_start(text, begin + below(3) * below(10)))};
    const std::string& piece = kPieces[below(kPieces.size())];
    undo_.emplace_back(Span{begin, static_cast<uint32_t>(begin + piece.size())}, span.in(text));
    client_.edit(name_, span, piece);
  }

  void undo() {
    client_.edit(name_, undo_.back().first, undo_.back().second);
    undo_.pop_back();
  }

  void reopen() {
    std::string text = client_.text(name_);
    client_.close(name_);
    client_.open(name_, std::move(text));
  }

  /// One object has the parameters of them all.
  void send_some_request() {
    static const std::vector<std::string> kMethods{"textDocument/hover",
                                                   "textDocument/codeLens",
                                                   "textDocument/definition",
                                                   "textDocument/references",
                                                   "textDocument/documentHighlight",
                                                   "textDocument/prepareRename",
                                                   "textDocument/rename",
                                                   "textDocument/documentSymbol",
                                                   "textDocument/prepareCallHierarchy",
                                                   "textDocument/rangeFormatting",
                                                   "textDocument/foldingRange",
                                                   "textDocument/semanticTokens/full",
                                                   "textDocument/inlayHint",
                                                   "textDocument/completion",
                                                   "textDocument/formatting",
                                                   "textDocument/codeAction",
                                                   "workspace/symbol",
                                                   "workspace/executeCommand",
                                                   "earley/samples",
                                                   "earley/forest"};
    const Json position = client_.position(name_, some_offset());
    const Json target{{"uri", client_.uri(name_)}, {"position", position}, {"budget", 0.01}, {"label", "an edit"}};
    // Each command takes a part of this.
    Json argument = target;
    argument["target"] = target;
    const Json& commands = client_.server_capabilities()["executeCommandProvider"]["commands"];
    Json params = client_.document(name_);
    params.update(
        {{"uri", client_.uri(name_)},
         {"position", position},
         {"range", {{"start", position}, {"end", below(2) == 0 ? position : client_.position(name_, size())}}},
         {"context", {{"includeDeclaration", true}, {"diagnostics", Json::array()}, {"triggerKind", 1}}},
         {"options", {{"tabSize", 4}, {"insertSpaces", true}}},
         {"newName", "renamed"},
         {"query", "e"},
         {"target", target},
         {"format", below(2) == 0 ? "json" : "text"},
         {"command", commands[below(commands.size())]},
         {"arguments", Json::array({argument})}});
    const std::string& method = kMethods[below(kMethods.size())];
    // Only a code action has this command's arguments.
    if (method != "workspace/executeCommand" || params["command"] != "earley.applyAction") send(method, params);
  }

  void send(const std::string& method, const Json& params) {
    owed_.push_back({client_.start(method, params), method, params.dump() + " in\n" + client_.text(name_)});
  }

  /// With what the server gave for an older text, perhaps.
  void follow_up(const std::string& method, const Json& result) {
    if (!result.is_array() || result.empty()) return;
    const Json& item = result[below(result.size())];
    if (method == "textDocument/codeAction") send("codeAction/resolve", item);
    if (method == "earley/samples") send("earley/forest", {{"target", item["target"]}, {"first", below(3)}});
    if (method == "textDocument/prepareCallHierarchy") {
      send(below(2) == 0 ? "callHierarchy/incomingCalls" : "callHierarchy/outgoingCalls", {{"item", item}});
    }
  }

  /// The client itself throws on a second reply, and on none.
  void collect_replies(size_t left_owing) {
    for (; owed_.size() > left_owing; owed_.pop_front()) {
      const Json reply = client_.reply_to(owed_.front().id);
      if (reply.contains("result")) {
        follow_up(owed_.front().method, reply["result"]);
        continue;
      }
      const lsp::ErrorCode code = reply["error"]["code"];
      CHECK_MESSAGE((code == lsp::ErrorCode::RequestCancelled || code == lsp::ErrorCode::ContentModified ||
                     code == lsp::ErrorCode::RequestFailed),
                    reply.dump(), " for ", owed_.front().method, " ", owed_.front().description);
    }
  }

  void compare_with_fresh_open() {
    INFO(name_, ":\n", client_.text(name_));
    REQUIRE(client_.request("probe/text", client_.document(name_)) == client_.text(name_));
    client_.save(name_);
    const Json after_typing = client_.diagnostics(name_);
    CHECK(client_.take("window/logMessage").empty());
    reopen();
    CHECK(after_typing.dump(1) == client_.diagnostics(name_).dump(1));
  }

  struct OwedReply {
    Json id;
    std::string method;
    std::string description;
  };

  std::mt19937& random_;
  std::string_view grammar_;
  std::string name_;
  bool is_like_neovim_;
  TestClient client_;
  size_t operations_ = 0;
  std::vector<std::pair<Span, std::string>> undo_;
  std::deque<OwedReply> owed_;
};

}  // namespace

TEST_CASE("soak: every request gets one reply, and the final diagnostics are those of a fresh open") {
  const size_t total = std::stoul(soak_setting("EARLEY_SOAK_OPERATIONS", "1500"));
  std::mt19937 random(std::stoul(soak_setting("EARLEY_SOAK_SEED", "1")));
  std::vector<SharedFile> grammars;
  for (const std::string& path : find_grammar_files(soak_setting("EARLEY_SOAK_GRAMMARS", "examples")).paths) {
    if (SharedFile file = read_file(path, kLargestSoakGrammar).file) grammars.push_back(std::move(file));
  }
  REQUIRE_FALSE(grammars.empty());
  std::ranges::shuffle(grammars, random);
  const size_t share = total / std::min<size_t>(grammars.size(), 8) + 2;
  for (size_t done = 0, turn = 0; done < total; ++turn) {
    done += Typist(random, *grammars[turn % grammars.size()]).run(std::min(share, total - done + 2));
  }
}

}  // namespace earley::testing
