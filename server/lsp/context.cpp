#include "server/lsp/context.h"

#include "server/lsp/scheduler.h"

namespace earley {

void Context::throw_if_cancelled() const {
  if (stop.stop_requested()) throw lsp::Error(lsp::ErrorCode::RequestCancelled, "cancelled");
}

std::string Context::show_text(std::string_view name, std::string_view text, uint32_t line) const {
  throw_if_cancelled();
  const std::string path = editor_->shown_files.add(name, text);
  std::string uri = uri_of(path);
  if (client.has({"window", "showDocument", "support"})) {
    const lsp::Range cursor{{line, 0}, {line, 0}};
    editor_->request("window/showDocument", {{"uri", uri}, {"takeFocus", true}, {"selection", cursor}});
  } else {
    show_message(lsp::MessageType::Info, "Written to " + path);
  }
  return uri;
}

void Context::show_message(lsp::MessageType type, std::string_view message) const {
  editor_->show_message(type, message);
}

void Context::search_longer(const Document& document, double budget) const {
  scheduler_->from_worker(
      [scheduler = scheduler_, path = document.file().path(), budget] { scheduler->search_longer(path, budget); });
}

void Context::stop_search(const Document& document) const {
  scheduler_->from_worker([scheduler = scheduler_, path = document.file().path()] { scheduler->stop_search(path); });
}

}  // namespace earley
