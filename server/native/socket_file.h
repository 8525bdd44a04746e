#pragma once

#include <sys/stat.h>

#include <string>

namespace earley::inline native {

/// A file descriptor that closes itself.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(other.release()) {}
  ~Descriptor();

  int get() const { return descriptor_; }
  int release();

 private:
  int descriptor_;
};

/// A non-blocking connection to a Unix socket. Negative, with errno set, where there is none.
Descriptor connect_to_socket(const std::string& path);

/// A listening Unix socket that only its owner can open, from the moment it exists.
class SocketFile {
 public:
  /// Replaces a socket that nobody listens on, and never anything else. Throws std::runtime_error with the reason.
  explicit SocketFile(std::string path);
  SocketFile(const SocketFile&) = delete;
  /// Removes the file, unless another has taken its place.
  ~SocketFile();

  int descriptor() const { return socket_.get(); }

 private:
  std::string path_;
  Descriptor socket_;
  struct stat identity_ {};
};

}  // namespace earley::inline native
