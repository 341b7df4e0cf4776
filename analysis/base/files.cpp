#include "analysis/base/files.h"

#include <random>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <sys/stat.h>

#include "analysis/base/text.h"

namespace cudals {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

std::string realPath(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<256> absolute(path);
  if (!base.empty()) paths::make_absolute(base, absolute);
  if (fs::make_absolute(absolute)) return path.str();
  llvm::SmallString<256> real;
  if (!fs::real_path(absolute, real)) return std::string(real);
  paths::remove_dots(absolute, /*remove_dot_dot=*/true);
  const llvm::StringRef parent = paths::parent_path(absolute);
  return parent.empty() ? std::string(absolute) : joinPath(realPath(parent), paths::filename(absolute));
}

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> joined(folder);
  paths::append(joined, name);
  return std::string(joined);
}

bool isInside(llvm::StringRef path, llvm::StringRef folder) {
  if (folder.empty() || !path.consume_front(folder)) return false;
  return path.empty() || paths::is_separator(path.front()) || paths::is_separator(folder.back());
}

std::string digestOf(llvm::StringRef bytes) { return std::to_string(llvm::xxh3_64bits(bytes)); }

std::string resourceFolder() {
  static const std::string folder = joinPath(paths::parent_path(fs::getMainExecutable("cudals", nullptr)), "resources");
  return folder;
}

std::optional<std::string> readFile(const std::string& path) {
  if (!fs::is_regular_file(path)) return std::nullopt;
  const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) return std::nullopt;
  return (*buffer)->getBuffer().str();
}

llvm::Error replaceFile(const std::string& path, llvm::StringRef bytes) {
  const llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(path);
  // LLVM's TempFile would also randomise each '%' in the folder's name.
  const std::string temporary = path + "." + std::to_string(std::random_device()()) + ".tmp";
  int descriptor = -1;
  std::error_code failure =
      fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None, fs::owner_read | fs::owner_write);
  if (failure) return llvm::errorCodeToError(failure);
  llvm::FileRemover leftover(temporary);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << bytes;
  out.close();
  failure = out.error();
  out.clear_error();
  if (!failure && permissions) failure = fs::setPermissions(temporary, *permissions);
  return llvm::errorCodeToError(failure ? failure : fs::rename(temporary, path));
}

bool isWrittenSince(const std::string& path, std::chrono::system_clock::time_point start) {
  fs::file_status status;
  return !fs::status(path, status, /*follow=*/false) && status.getLastModificationTime() > start &&
         status.getLastModificationTime() <= std::chrono::system_clock::now();
}

std::string fileStamp(const std::string& path) {
#ifdef __linux__
  // Programs can set the time of the last write, but not that of the last change, which LLVM does not tell.
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return compose("{0} {1}.{2} {3}", status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_ino);
#else
  fs::file_status status;
  if (fs::status(path, status)) return {};
  return compose("{0} {1} {2}", status.getSize(), status.getLastModificationTime().time_since_epoch().count(),
                 status.getUniqueID().getFile());
#endif
}

}  // namespace cudals
