#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseMap.h>

#include "analysis/frontend/parse/prefix.h"
#include "analysis/model/report.h"

namespace cudals {

/// A function body whose current text Clang read from a buffer of its own.
struct Replacement {
  /// In the text that was first parsed.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t length = 0;
  clang::FileID fragment;
};

struct SourceFile {
  std::string path;
  /// Its first reading in this parse. Invalid for a file in the precompiled prefix.
  clang::FileID id;
  unsigned readings = 0;
  bool isUsers = false;
  bool isOpen = false;
  /// Of the file on disk, while that is where the text comes from.
  std::string stamp;
  /// Null while the text is the one that Clang read from disk.
  std::shared_ptr<const std::string> text;
  /// In source order.
  std::vector<Replacement> replacements;

  /// Where an offset of the first text lies now. It must not be inside a replaced body.
  [[nodiscard]] std::uint32_t currentOffset(std::uint32_t original) const;
};

struct Position {
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;
};

/// Translates between Clang's locations, which never move, and offsets in the current texts.
class SourceMap {
 public:
  SourceMap(clang::SourceManager& sources, const std::string& unit) : sources_(sources), unit_(&file(unit)) {}

  SourceFile& file(const std::string& path);
  /// Null for text that is in no file.
  SourceFile* fileOf(clang::FileID id);
  [[nodiscard]] std::map<std::string, SourceFile>& files() { return files_; }
  [[nodiscard]] SourceFile& unit() const { return *unit_; }
  [[nodiscard]] llvm::StringRef textOf(const SourceFile& file) const;

  /// The unit's leading directives were read from a precompiled copy.
  void setPrefix(Prefix prefix) { prefix_ = std::move(prefix); }
  [[nodiscard]] const std::optional<Prefix>& prefix() const { return prefix_; }

  void replace(SourceFile& file, const Replacement& replacement);

  /// Takes a location in a file, not in a macro. Nothing for text that has since been replaced.
  std::optional<Position> positionOf(clang::SourceLocation location);
  [[nodiscard]] clang::SourceLocation locationAt(const SourceFile& file, std::uint32_t offset) const;

 private:
  clang::SourceManager& sources_;
  std::map<std::string, SourceFile> files_;
  llvm::DenseMap<clang::FileID, SourceFile*> byId_;
  llvm::DenseSet<clang::FileID> fragments_;
  SourceFile* unit_;
  std::optional<Prefix> prefix_;
  clang::FileID prefixId_;
};

}  // namespace cudals
