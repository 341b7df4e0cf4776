#include "server/cli/fix_writer.h"

#include <map>

#include <llvm/Support/FileSystem.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/fixes/combine.h"
#include "server/cli/output.h"

namespace cudals {

llvm::Error writeEdits(const std::vector<Edit>& edits, std::chrono::system_clock::time_point checkedAt,
                       std::set<std::string>& written) {
  std::map<std::string, std::string> texts;
  for (const Edit& edit : edits) {
    const std::string& file = edit.range.file;
    if (texts.contains(file)) continue;
    std::optional<std::string> text = readFile(file);
    if (!text || !llvm::sys::fs::can_write(file))
      return llvm::createStringError(compose("{0} cannot be written, so nothing more is fixed", displayed(file)));
    if (isWrittenSince(file, checkedAt))
      return llvm::createStringError(
          compose("{0} changed during the check, so nothing more is fixed", displayed(file)));
    texts[file] = applyEdits(file, std::move(*text), edits);
  }
  for (const auto& [file, text] : texts) {
    if (llvm::Error failure = replaceFile(file, text))
      return llvm::createStringError(compose("{0}: {1}", displayed(file), llvm::toString(std::move(failure))));
    written.insert(file);
  }
  return llvm::Error::success();
}

}  // namespace cudals
