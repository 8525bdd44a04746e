#include "server/native/socket_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

namespace earley::inline native {
namespace {

void throw_errno_if(bool failed) {
  if (failed) throw std::system_error(errno, std::generic_category());
}

sockaddr_un socket_address(const std::string& path) {
  sockaddr_un address{};
  // An empty path would name a socket with no file, and so with no permissions.
  if (path.empty() || path.size() >= sizeof address.sun_path) {
    throw std::runtime_error(fmt::format("a socket's path has 1 to {} bytes", sizeof address.sun_path - 1));
  }
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, path.size());
  return address;
}

Descriptor unix_socket() {
  Descriptor made(socket(AF_UNIX, SOCK_STREAM, 0));
  throw_errno_if(made.get() < 0 || fcntl(made.get(), F_SETFL, O_NONBLOCK) != 0);
  return made;
}

/// Between its bind and its listen, another daemon's socket looks stale. So daemons take turns in a folder. A turn
/// is over at once: a lock that lasts is another program's, such as Neovim's on its temporary folder, and is ignored.
Descriptor lock_folder_of(const std::string& path) {
  Descriptor folder(open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY));
  throw_errno_if(folder.get() < 0);
  constexpr int kAttempts = 25;
  for (int attempt = 0; attempt < kAttempts && flock(folder.get(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return folder;
}

void remove_stale_socket(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return;
  if (!S_ISSOCK(status.st_mode)) throw std::runtime_error("a file that is no socket is in the way");
  if (connect_to_socket(path).get() >= 0 || errno == EAGAIN) throw std::runtime_error("a server is listening there");
  throw_errno_if(errno != ECONNREFUSED || unlink(path.c_str()) != 0);
}

}  // namespace

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

int Descriptor::release() { return std::exchange(descriptor_, -1); }

Descriptor connect_to_socket(const std::string& path) {
  const sockaddr_un address = socket_address(path);
  Descriptor client = unix_socket();
  if (connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return client;
  return Descriptor();
}

SocketFile::SocketFile(std::string path) : path_(std::move(path)), socket_(unix_socket()) {
  const sockaddr_un address = socket_address(path_);
  const Descriptor lock = lock_folder_of(path_);
  remove_stale_socket(path_);
  const mode_t usual_mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  const int bound = bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
  umask(usual_mask);
  throw_errno_if(bound != 0 || listen(socket_.get(), SOMAXCONN) != 0 || lstat(path_.c_str(), &identity_) != 0);
}

SocketFile::~SocketFile() {
  struct stat status {};
  if (lstat(path_.c_str(), &status) == 0 && status.st_dev == identity_.st_dev && status.st_ino == identity_.st_ino) {
    unlink(path_.c_str());
  }
}

}  // namespace earley::inline native
