#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace cudals {

/// The one spelling of a path that cudals compares: absolute, with symbolic links resolved as far as it exists.
std::string realPath(llvm::StringRef path, llvm::StringRef base = {});

std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

bool isInside(llvm::StringRef path, llvm::StringRef folder);

std::string digestOf(llvm::StringRef bytes);

/// Holds Clang's built-in headers, beside the program.
std::string resourceFolder();

/// The bytes of a regular file.
std::optional<std::string> readFile(const std::string& path);

/// Writes a file so that readers see all of it or the old one. Its permissions stay.
llvm::Error replaceFile(const std::string& path, llvm::StringRef bytes);

/// A time stamp in the future does not count.
bool isWrittenSince(const std::string& path, std::chrono::system_clock::time_point start);

/// Changes whenever the file does, as far as its size, time and identity tell. Empty for a missing file.
std::string fileStamp(const std::string& path);

}  // namespace cudals
