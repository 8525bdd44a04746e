#pragma once

#include <nlohmann/json.hpp>

#include "engine/text/source_file.h"
#include "tests/bench/process.h"

namespace earley::bench {

/// An editor with one document, talking to the real executable over pipes.
class LspProcess {
 public:
  using Json = nlohmann::json;

  /// Opens `text` as the file at `path`, and does not wait for the analysis.
  LspProcess(const std::string& binary, const std::filesystem::path& path, std::string text, double budget);

  /// Adds the document to the parameters, and returns the result.
  Json request(std::string_view method, Json parameters = Json::object());
  void wait_until_idle() { request("earley/idle"); }

  void replace(Span span, const std::string& text);
  void wait_for_diagnostics();
  double resident_megabytes() const { return process_.resident_megabytes(); }
  void save();
  void search(double budget);

  Json position(uint32_t offset) const;
  std::string_view text() const { return file_.text(); }
  /// The last `earley/status`.
  const Json& status() const { return status_; }

 private:
  void send(Json message);
  Json receive();

  Process process_;
  SourceFile file_;
  std::string uri_;
  int version_ = 1;
  int diagnosed_version_ = 0;
  int last_id_ = 0;
  Json status_;
};

}  // namespace earley::bench
