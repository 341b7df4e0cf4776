#include "server/cli/fix_writer.h"

#include <list>
#include <random>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/fixes/combine.h"
#include "analysis/fixes/workspace_files.h"
#include "server/cli/output.h"

namespace cudals {
namespace {

namespace fs = llvm::sys::fs;

std::error_code overwrite(const std::string& file, llvm::StringRef text) {
  int descriptor = -1;
  if (const std::error_code failure = fs::openFileForWrite(file, descriptor, fs::CD_OpenExisting)) return failure;
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << text;
  out.flush();
  const std::error_code unshortened = out.has_error() ? out.error() : fs::resize_file(descriptor, text.size());
  out.close();
  const std::error_code failure = unshortened ? unshortened : out.error();
  out.clear_error();
  return failure;
}

/// The spare lies beside the file, unless nothing can be created there.
std::string spareFor(const std::string& file) {
  llvm::SmallString<128> folder = llvm::sys::path::parent_path(file);
  if (!fs::can_write(folder)) llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  return joinPath(folder, compose("{0}.{1}.fixed", llvm::sys::path::filename(file), std::random_device()()));
}

/// The change of one file. Its new text is first written to a spare file, so that a full disk shows before any harm.
class Change {
 public:
  Change(std::string file, std::string before, const std::vector<Edit>& edits)
      : file_(std::move(file)),
        before_(std::move(before)),
        after_(applyEdits(file_, before_, edits)),
        spare_(spareFor(file_)),
        leftover_(spare_) {}

  [[nodiscard]] const std::string& file() const { return file_; }
  llvm::Error prepare() const { return described(replaceFile(spare_, after_)); }

  llvm::Error commit() {
    if (replacesFile()) return llvm::Error::success();
    const std::error_code failure = overwrite(file_, after_);
    if (!failure || readFile(file_) == before_ || !overwrite(file_, before_))
      return described(llvm::errorCodeToError(failure));
    leftover_.releaseFile();
    return described(llvm::createStringError(compose("{0}; its text is in {1}", failure.message(), displayed(spare_))));
  }

 private:
  /// Renaming changes the file in one step, but would part it from its other names and its owner.
  [[nodiscard]] bool replacesFile() const {
    fs::file_status old;
    fs::file_status spare;
    return !fs::status(file_, old) && !fs::status(spare_, spare) && old.getLinkCount() == 1 &&
           old.getUser() == spare.getUser() && old.getGroup() == spare.getGroup() &&
           !fs::setPermissions(spare_, old.permissions()) && !fs::rename(spare_, file_);
  }

  llvm::Error described(llvm::Error failure) const {
    if (!failure) return failure;
    return llvm::createStringError(compose("{0}: {1}", displayed(file_), llvm::toString(std::move(failure))));
  }

  std::string file_;
  std::string before_;
  std::string after_;
  std::string spare_;
  llvm::FileRemover leftover_;
};

}  // namespace

llvm::Error writeEdits(const std::vector<Edit>& edits, std::chrono::system_clock::time_point checkedAt,
                       std::set<std::string>& written) {
  std::list<Change> changes;
  for (const Edit& edit : edits) {
    const std::string& file = edit.range.file;
    if (llvm::any_of(changes, [&](const Change& each) { return each.file() == file; })) continue;
    std::optional<std::string> text = readFile(file);
    if (!text || !isWritable(file))
      return llvm::createStringError(compose("{0} cannot be written, so nothing more is fixed", displayed(file)));
    if (isWrittenSince(file, checkedAt))
      return llvm::createStringError(
          compose("{0} changed during the check, so nothing more is fixed", displayed(file)));
    if (llvm::Error failure = changes.emplace_back(file, std::move(*text), edits).prepare()) return failure;
  }
  for (Change& change : changes) {
    if (llvm::Error failure = change.commit()) return failure;
    written.insert(change.file());
  }
  return llvm::Error::success();
}

}  // namespace cudals
