#include <doctest/doctest.h>

#include <algorithm>

#include "protocol/framing.h"
#include "protocol/messages.h"
#include "protocol/rpc.h"
#include "protocol/uri.h"

namespace earley::lsp {
namespace {

std::vector<Frame> frames_in(std::string_view stream, size_t piece, size_t limit = kMaxMessageBytes) {
  FrameReader reader(limit);
  std::vector<Frame> frames;
  for (size_t at = 0; at < stream.size(); at += piece) {
    reader.feed(stream.substr(at, piece));
    while (std::optional<Frame> frame = reader.next()) frames.push_back(*frame);
  }
  return frames;
}

std::string problem_reading_position(std::string_view params) {
  try {
    Json::parse(params).get<TextDocumentPositionParams>();
  } catch (const Error& error) {
    return error.code == ErrorCode::InvalidParams ? error.what() : "another code";
  }
  return "none";
}

}  // namespace

TEST_CASE("frames are the same however the stream is cut") {
  const std::string stream =
      framed("{\"é\":1}") + "content-type: x\r\nCONTENT-LENGTH:2 \r\n\r\n[]" + framed("") + framed("\r\n\r\n");
  const std::vector<Frame> expected{{.text = "{\"é\":1}"}, {.text = "[]"}, {.text = ""}, {.text = "\r\n\r\n"}};
  for (size_t piece = 1; piece <= stream.size(); ++piece) CHECK(frames_in(stream, piece) == expected);
}

TEST_CASE("a message over the limit is skipped, and the next is read") {
  for (const size_t piece : {1, 7, 1000}) {
    const std::vector<Frame> frames = frames_in(framed("12345") + framed("1234"), piece, 4);
    REQUIRE(frames.size() == 2);
    CHECK(frames[0].kind == Frame::Kind::TooLarge);
    CHECK(frames[1] == Frame{.text = "1234"});
  }
}

TEST_CASE("nothing follows a broken header") {
  for (const std::string& header :
       std::vector<std::string>{"Content-Length: -1", "Content-Length: 2x", "Content-Length:", "Length: 2", "",
                                "Content-Length: 99999999999999999999999", std::string(kMaxHeaderBytes, 'x')}) {
    CAPTURE(header);
    const std::vector<Frame> frames = frames_in(header + "\r\n\r\n" + framed("{}"), 5);
    REQUIRE(frames.size() == 1);
    CHECK(frames[0].kind == Frame::Kind::Broken);
  }
}

TEST_CASE("messages are told apart") {
  CHECK(decode_message(R"({"id":0,"method":"m"})").kind == Message::Kind::Request);
  CHECK(decode_message(R"({"id":"a","method":"m","params":[1]})").params == Json::array({1}));
  CHECK(decode_message(R"({"method":"m"})").kind == Message::Kind::Notification);
  CHECK(decode_message(R"({"id":1,"result":null})").kind == Message::Kind::Response);
  CHECK(decode_message(R"({"id":null,"error":{}})").kind == Message::Kind::Response);
}

TEST_CASE("an invalid message says how to answer it") {
  for (const char* body : {"", "{", "\xFF", R"({"a":"\)", R"({"a":"\ud8)", "1e999"}) {
    CHECK(decode_message(body).problem.value().code == ErrorCode::ParseError);
  }
  for (const char* body :
       {"[]", "7", "null", "{}", R"({"method":1})", R"({"id":1.5,"method":"m"})", R"({"id":{},"method":"m"})"}) {
    CHECK(decode_message(body).problem.value().code == ErrorCode::InvalidRequest);
    CHECK(decode_message(body).id.is_null());
  }
  const Message deep =
      decode_message(R"({"id":4,"method":"m","params":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}");
  CHECK(deep.problem.value().code == ErrorCode::InvalidRequest);
  CHECK(deep.id == 4);
}

TEST_CASE("half a surrogate pair and a stray byte each keep their one column") {
  const auto text_of = [](const std::string& json) {
    return decode_message(R"({"method":"m","params":")" + json + "\"}").params;
  };
  CHECK(text_of(R"(\ud83d\ude00)") == "😀");
  CHECK(text_of(R"(a\ud83db\uDE00\ud83d\ud83d\ude00)") == "a\uFFFDb\uFFFD\uFFFD😀");
  CHECK(text_of(R"(\\ud83d)") == R"(\ud83d)");
  CHECK(text_of("caf\xE9!") == "caf\x7F!");
}

TEST_CASE("text that is cut inside a character can still be sent") {
  CHECK(Json::parse(encode_result(1, json_text(std::string("\xC3"))))["result"] == "\uFFFD");
}

TEST_CASE("a request gets exactly one reply") {
  std::vector<Json> sent;
  const auto send = [&](const std::string& body) { sent.push_back(Json::parse(body)); };
  {
    Reply twice(1, send);
    twice.succeed(json_text("first"));
    twice.fail(Error(ErrorCode::RequestFailed, "second"));
    Reply moved(2, send);
    const Reply dropped(std::move(moved));
  }
  Reply(3, send).answer_with([]() -> JsonText { throw std::bad_alloc(); });
  REQUIRE(sent.size() == 3);
  CHECK(sent[0]["result"] == "first");
  CHECK(sent[1]["error"]["code"] == ErrorCode::InternalError);
  CHECK(sent[2]["error"]["code"] == ErrorCode::InternalError);
}

TEST_CASE("wrong parameters name the field") {
  CHECK(problem_reading_position("null") == "textDocument.uri is missing or has the wrong type");
  for (const std::string line : {"-1", "1.5", "true", "\"1\"", "null"}) {
    CHECK(problem_reading_position(R"({"textDocument":{"uri":""},"position":{"character":0,"line":)" + line + "}}") ==
          "position.line is missing or has the wrong type");
  }
  CHECK(Json::parse(R"({"line":0,"character":9007199254740991})").get<Position>().character == UINT32_MAX);
}

TEST_CASE("an optional field that is empty is left out") {
  CHECK(Json(Command{.title = "t"}) == Json{{"title", "t"}, {"command", ""}});
}

TEST_CASE("a struct is read back as it was written") {
  std::string every_ascii;
  for (int byte = 0; byte < 0x80; ++byte) every_ascii += static_cast<char>(byte);
  std::vector<Diagnostic> diagnostics{
      {.range = {{0, 1}, {UINT32_MAX, 0}}, .message = "é😀,", .tags = {{DiagnosticTag::Unnecessary}}},
      {.relatedInformation = {{{{"file:///a"}, every_ascii}, {}}}}};
  diagnostics.emplace_back().tags.emplace();
  for (const char byte : every_ascii) diagnostics.push_back({.message = std::string(1, byte)});
  const auto again = Json::parse(json_text(diagnostics).text).get<std::vector<Diagnostic>>();
  CHECK(std::ranges::equal(again, diagnostics, {}, &Diagnostic::message, &Diagnostic::message));
  CHECK(again[0].range == diagnostics[0].range);
  CHECK(again[0].tags == diagnostics[0].tags);
  CHECK(again[1].relatedInformation->front().message == every_ascii);
  CHECK(again[2].tags->empty());
  CHECK(json_text(command_with(Position{1, 2}, "c", "t")).text ==
        R"({"title":"t","command":"c","arguments":[{"line":1,"character":2}]})");
  CHECK(json_text(std::optional<Position>()).text == "null");
}

TEST_CASE("JSON is safe to print in a terminal, and means the same") {
  // DEL, CSI, NEL, an override, an isolate, a line separator and a byte order mark.
  const std::string text =
      "\x7F|\xC2\x9B|\xC2\x85|\xE2\x80\xAE\xE2\x80\xAC|\xE2\x81\xA6\xE2\x81\xA9|\xE2\x80\xA8|\xEF\xBB\xBF|é😀";
  const std::string escaped = R"("\u007f|\u009b|\u0085|\u202e\u202c|\u2066\u2069|\u2028|\ufeff|é😀")";
  CHECK(json_text(text).text == escaped);
  CHECK(json_text(Json{{text, text}}).text == "{" + escaped + ":" + escaped + "}");
  CHECK(Json::parse(escaped) == text);
}

TEST_CASE("both editors' spellings of a URI give one path") {
  CHECK(path_of_uri("file:///x/a%20b%2B%C3%A9%40.g") == "/x/a b+é@.g");
  CHECK(path_of_uri("file:///x/a%20b+%c3%a9@.g") == "/x/a b+é@.g");
  CHECK(path_of_uri("file:/x/./y/../a.g") == "/x/a.g");
  CHECK(path_of_uri("file://localhost/a.g") == "/a.g");
  CHECK(path_of_uri("file:///100%/%zz%00%4") == "/100%/%zz%00%4");
  CHECK(path_of_uri("file://server/a.g") == "file://server/a.g");
  CHECK(path_of_uri("git:/x/a.g4?%7B%22ref%22%7D") == R"(git:?{"ref"} /x/a.g4)");
  CHECK(path_of_uri("untitled:Untitled-1") == "untitled:Untitled-1");
  CHECK(path_of_uri(uri_of_path("/x/a b#?%41é.g")) == "/x/a b#?%41é.g");
}

}  // namespace earley::lsp
