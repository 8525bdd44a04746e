#include "server/native/shown_files.h"

#include <cstdlib>
#include <fstream>

namespace earley::inline native {
namespace {

std::filesystem::path make_private_folder(const std::filesystem::path& prefix) {
  std::string folder = prefix.string() + "XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder);
  return folder;
}

}  // namespace

ShownFiles::~ShownFiles() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path ShownFiles::add(std::string_view name, std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (folder_.empty()) folder_ = make_private_folder(std::filesystem::temp_directory_path() / "earley-ls-");
  std::filesystem::path file = make_private_folder(folder_ / "") / name;
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

}  // namespace earley::inline native
