// An editor for tests. It talks to a real session over a socket, in this process, in a workspace folder of its own.
//
//   TestClient client;
//   client.open("sum.g", "E -> E + E | n\n");
//   const Json hover = client.request("textDocument/hover", client.at("sum.g", "E + E"));
#pragma once

#include <deque>

#include "tests/client/wire.h"
#include "tests/support/scratch_folder.h"

namespace earley::testing {

/// All that the server can make use of, with UTF-16 positions.
Json full_capabilities();

struct ClientOptions {
  /// The ambiguity search is off unless a test asks for it: {{"budget", 0.1}}.
  Json settings = Json::object();
  Json capabilities = full_capabilities();
  /// Off, the test sends `initialize` itself.
  bool initialize = true;
  SessionOptions session;
  /// A daemon to connect to, in place of a session of its own.
  std::string socket;
};

/// Files are named relative to the workspace folder. A name with a colon is a whole URI.
class TestClient {
 public:
  explicit TestClient(ClientOptions options = {});

  std::string path(const std::string& name);
  std::string uri(const std::string& name);
  void write_file(const std::string& name, std::string_view text) { folder_.write(name, text); }

  void open(const std::string& name, std::string text, std::string_view language = "grammar");
  /// Replaces the first `old_text`, as an incremental change.
  void replace(const std::string& name, std::string_view old_text, std::string_view new_text);
  void edit(const std::string& name, Span span, std::string_view new_text);
  /// Writes it to disk too.
  void save(const std::string& name);
  void close(const std::string& name);
  /// Applies an array of TextEdit.
  void apply(const std::string& name, const Json& text_edits);
  /// Applies a WorkspaceEdit, opening the files that it needs. Throws if it is for another version.
  void apply(const Json& workspace_edit);
  const std::string& text(const std::string& name) const { return documents_.at(name).text; }

  /// {textDocument}.
  Json document(const std::string& name);
  /// {textDocument, position}, at the start of the first `needle`.
  Json at(const std::string& name, std::string_view needle);
  Json position(const std::string& name, uint32_t offset) const;
  /// Of the first `needle`.
  Json range(const std::string& name, std::string_view needle) const;
  std::string text_in(const std::string& name, const Json& range) const;

  /// The result. Throws lsp::Error if that is the reply.
  Json request(std::string_view method, const Json& params = nullptr);
  /// The reply's error code, or nothing.
  std::optional<lsp::ErrorCode> error_of(std::string_view method, const Json& params = nullptr);
  Json command(std::string_view name, Json argument);
  void notify(std::string_view method, const Json& params = nullptr);
  /// Sends a request without waiting, and returns its id.
  Json start(std::string_view method, const Json& params = nullptr);
  /// The whole reply.
  Json reply_to(const Json& id);

  void wait_for_idle() { request("earley/idle"); }
  /// The last ones published, once the server is idle.
  Json diagnostics(const std::string& name);
  /// The parameters of the next notification or request from the server with this method. It waits for one.
  Json next(const std::string& method);
  /// Those of all that have come so far.
  std::vector<Json> take(const std::string& method);
  /// The text of the file in the next window/showDocument.
  std::string shown_text();

  Wire& wire() { return wire_; }
  int exit_status() { return server_->exit_status(); }
  const Json& server_capabilities() const { return server_capabilities_; }

 private:
  struct OpenText {
    std::string text;
    int64_t version = 1;
  };

  Span find(const std::string& name, std::string_view needle) const;
  Span span_of(const std::string& name, const Json& range) const;
  void receive_one();

  ScratchFolder folder_;
  std::unique_ptr<ServerThread> server_;
  Wire wire_;
  Json server_capabilities_;
  ColumnUnit unit_ = ColumnUnit::Utf16;
  std::map<std::string, OpenText> documents_;
  int64_t next_id_ = 0;
  /// By id. Nothing while the reply is owed.
  std::map<Json, std::optional<Json>> replies_;
  std::map<std::string, std::deque<Json>> inbox_;
  std::map<std::string, Json> diagnostics_;
};

}  // namespace earley::testing
