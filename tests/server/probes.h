// Requests that only tests add to the table, to look inside a session or to hold it up.
#pragma once

#include <condition_variable>

#include "tests/client/test_client.h"

namespace earley::testing {

/// Palindromes or words that are none: unambiguous, but beyond our proofs, so a search of it uses all its budget.
inline constexpr std::string_view kUndecidedGrammar =
    "S -> A | B\n"
    "A -> a A a | b A b | a a | b b\n"
    "B -> a B a | b B b | a D b | b D a\n"
    "D -> C D C | C C\n"
    "C -> a | b\n";

/// A document's text as the server has it.
inline std::string probe_text(const Context& context, const lsp::TextDocumentParams& params) {
  return std::string(context.document(params.textDocument.uri).file().text());
}

/// Says that it has started, and ends only when it is cancelled.
inline std::string probe_block(const Context& context, const Json&) {
  context.effects->show_message(lsp::MessageType::Info, "blocked");
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, context.stop, [] { return false; });
  return "half done";
}

inline void probe_throw(const Context&, const Json&) { throw std::out_of_range("a bug"); }

inline std::string probe_large_reply(const Context&, const Json&) { return std::string(size_t{1} << 17, 'x'); }

inline SessionOptions with_probes(SessionOptions options = {}) {
  options.handlers.request("probe/text", probe_text);
  options.handlers.request("probe/block", probe_block);
  options.handlers.request("probe/throw", probe_throw);
  options.handlers.request("probe/largeReply", probe_large_reply);
  return options;
}

/// The code of each diagnostic, once the server is idle.
inline std::vector<std::string> codes_in(TestClient& client, const std::string& name) {
  std::vector<std::string> codes;
  for (const Json& diagnostic : client.diagnostics(name)) codes.push_back(diagnostic.at("code"));
  return codes;
}

using Codes = std::vector<std::string>;

}  // namespace earley::testing
