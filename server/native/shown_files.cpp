#include "server/native/shown_files.h"

#include <cstdlib>
#include <fstream>

#include "server/native/disk.h"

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
  for (const auto& [path, hash] : written_) {
    const SharedFile now = read_regular_file(path, std::filesystem::file_size(path, ignored)).file;
    if (now && std::hash<std::string_view>()(now->text()) == hash) std::filesystem::remove(path, ignored);
    // A folder goes only if it is empty.
    std::filesystem::remove(path.parent_path(), ignored);
  }
  std::filesystem::remove(folder_, ignored);
}

std::filesystem::path ShownFiles::add(std::string_view name, std::string_view text) {
  if (folder_.empty()) folder_ = make_private_folder(std::filesystem::temp_directory_path() / "earley-ls-");
  std::filesystem::path file = make_private_folder(folder_ / "") / name;
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  std::filesystem::permissions(file, std::filesystem::perms::owner_read);
  written_[file] = std::hash<std::string_view>()(text);
  return file;
}

}  // namespace earley::inline native
