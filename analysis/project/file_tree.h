#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cudals {

/// The files and folders below `folder`, to a depth, sorted. Hidden ones and CMake's own are passed over.
std::vector<std::string> pathsBelow(const std::string& folder, int depth = 32);

/// For a path that was written on Windows, where case does not count.
std::string inCaseOfDisk(const std::string& path);

/// Whether the name is that of a C, C++ or CUDA source, and not of a header.
bool isCOrCpp(llvm::StringRef file);
bool isHeader(llvm::StringRef file);

/// How many folders, from the root down, two paths have in common.
std::size_t sharedFolders(llvm::StringRef a, llvm::StringRef b);

/// Orders `files` so that those nearest to `file` in the tree come first.
void sortByNearness(std::vector<std::string>& files, llvm::StringRef file);

}  // namespace cudals
