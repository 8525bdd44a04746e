#include "server/native/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace earley::inline native {
namespace {

spdlog::logger& error_stream_logger() {
  static spdlog::logger logger("earley-ls", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return logger;
}

}  // namespace

void log_info(std::string_view message) { error_stream_logger().info(message); }

void log_error(std::string_view message) { error_stream_logger().error(message); }

}  // namespace earley::inline native
