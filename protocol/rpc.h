// JSON-RPC 2.0, as LSP uses it: no batches, and ids that are integers or strings.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "protocol/json.h"

namespace earley::lsp {

/// Copying and printing JSON recurse on its depth.
inline constexpr size_t kMaxJsonDepth = 128;

struct Message {
  enum class Kind : uint8_t { Request, Notification, Response, Invalid };

  Kind kind = Kind::Invalid;
  /// Null for a notification, and where an invalid message has none that can be answered.
  Json id;
  std::string method;
  Json params;
  /// Of a response that is no error.
  std::optional<Json> result;
  /// What to answer an invalid message with.
  std::optional<Error> problem;
};

Message decode_message(std::string_view body);

std::string encode_request(const Json& id, std::string_view method, JsonText params = {});
std::string encode_notification(std::string_view method, JsonText params);
std::string encode_result(const Json& id, JsonText result);
std::string encode_error(const Json& id, const Error& error);

/// The one answer that a request is owed. Later answers are dropped, and with none its destructor sends an error.
class Reply {
 public:
  using Send = std::function<void(std::string body)>;

  Reply(Json id, Send send) : id_(std::move(id)), send_(std::move(send)) {}
  Reply(Reply&& other) noexcept : id_(std::move(other.id_)), send_(std::exchange(other.send_, nullptr)) {}
  ~Reply();

  void succeed(JsonText result = {});
  void fail(const Error& error);
  /// Answers with what `compute` returns or throws.
  void answer_with(const std::function<JsonText()>& compute);

 private:
  void send(std::string body);

  Json id_;
  Send send_;
};

}  // namespace earley::lsp
