#include "server/lsp/scratch_folder.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace earley {
namespace {

std::filesystem::path make_private_folder(const std::filesystem::path& prefix) {
  std::string folder = prefix.string() + "XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder);
  return folder;
}

}  // namespace

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::path() {
  const std::lock_guard lock(mutex_);
  if (path_.empty()) path_ = make_private_folder(std::filesystem::temp_directory_path() / "earley-ls-");
  return path_;
}

std::filesystem::path ScratchFolder::add_file(std::string_view name, std::string_view text) {
  std::string file_name(name);
  std::ranges::replace(file_name, '/', '_');
  std::filesystem::path file = make_private_folder(path() / "") / file_name;
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

}  // namespace earley
