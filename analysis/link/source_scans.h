#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "analysis/model/report.h"

namespace cudals {

/// What the text of source files tells without parsing them. A file is read again only when it has changed.
class SourceScans {
 public:
  enum class Main : std::uint8_t { None, Perhaps, Surely };

  /// From now on, each file is looked at once more.
  void lookAgain(Texts unsaved);
  [[nodiscard]] const Texts& unsaved() const { return unsaved_; }

  /// A hash of the file's size, time and inode; 0 if the file is missing.
  std::uint64_t stampOf(llvm::StringRef file) { return look(file).stamp; }
  /// A hash of the file's text; 0 if the file is missing.
  std::uint64_t digestOf(llvm::StringRef file);
  /// A hash of the path's `watchStamp`.
  std::uint64_t watchStampOf(llvm::StringRef path);
  /// Whether no link lies on the way to the file.
  bool isRealPath(llvm::StringRef file);
  Main mainIn(llvm::StringRef file) { return scanned(file).main; }
  /// Whether the preprocessor's `##` could make the word from pieces in these files.
  bool mayPaste(llvm::ArrayRef<std::string> files, llvm::StringRef word);
  /// Whether a `-D` could change what the file holds.
  bool testsMacros(llvm::StringRef file) { return scanned(file).testsMacros; }
  /// Comments count too. It may also say yes for no reason.
  bool mentions(llvm::StringRef file, llvm::StringRef word);
  /// Whether the word stands where a definition's name could: outside function bodies, as far as braces tell.
  bool mayDefine(llvm::StringRef file, llvm::StringRef word);
  /// Of the files that have been scanned.
  std::vector<std::string> filesMentioning(llvm::StringRef word);
  void scan(llvm::StringRef file) { scanned(file); }

 private:
  struct File {
    unsigned lookedAt = 0;
    std::uint64_t stamp = 0;
    std::shared_ptr<const std::string> unsaved;
    std::optional<std::uint64_t> digest;
    bool isScanned = false;
    /// Sorted hashes.
    std::vector<std::uint32_t> words;
    std::vector<std::uint32_t> outerWords;
    Main main = Main::None;
    bool pastesTokens = false;
    bool testsMacros = false;
  };

  File& look(llvm::StringRef file);
  File& scanned(llvm::StringRef file);

  Texts unsaved_;
  unsigned look_ = 1;
  llvm::StringMap<File> files_;
  /// These two hold until the next `lookAgain`.
  llvm::StringMap<std::uint64_t> watchStamps_;
  llvm::StringMap<bool> realPaths_;
  /// By word. It keeps the files that had the word once.
  llvm::DenseMap<std::uint64_t, std::vector<llvm::StringRef>> mentions_;
};

}  // namespace cudals
