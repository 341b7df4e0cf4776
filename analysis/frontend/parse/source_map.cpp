#include "analysis/frontend/parse/source_map.h"

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"

namespace cudals {

using namespace clang;

std::uint32_t SourceFile::currentOffset(std::uint32_t original) const {
  std::uint32_t current = original;
  for (const Replacement& body : replacements) {
    if (body.end > original) break;
    current += body.length - (body.end - body.begin);
  }
  return current;
}

SourceFile& SourceMap::file(const std::string& path) {
  SourceFile& found = files_[path];
  if (found.path.empty()) found.path = path;
  return found;
}

SourceFile* SourceMap::fileOf(FileID id) {
  const auto [known, isNew] = byId_.try_emplace(id);
  if (!isNew) return known->second;
  if (const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(id)) {
    if (llvm::sys::path::filename(entry->getName()) == Prefix::fileName) prefixId_ = id;
    known->second = id == prefixId_ ? unit_ : &file(realPath(entry->getName()));
  }
  return known->second;
}

StringRef SourceMap::textOf(const SourceFile& file) const {
  if (file.text != nullptr) return *file.text;
  const auto entry = sources_.getFileManager().getOptionalFileRef(file.path);
  const auto buffer = entry ? sources_.getMemoryBufferForFileOrNone(*entry) : std::nullopt;
  return buffer ? buffer->getBuffer() : "";
}

void SourceMap::replace(SourceFile& file, const Replacement& replacement) {
  byId_[replacement.fragment] = &file;
  fragments_.insert(replacement.fragment);
  const auto place =
      llvm::partition_point(file.replacements, [&](const Replacement& r) { return r.begin < replacement.begin; });
  if (place != file.replacements.end() && place->begin == replacement.begin) {
    *place = replacement;
  } else {
    file.replacements.insert(place, replacement);
  }
}

std::optional<Position> SourceMap::positionOf(SourceLocation location) {
  if (location.isInvalid()) return std::nullopt;
  const auto [id, offset] = sources_.getDecomposedLoc(location);
  const SourceFile* file = fileOf(id);
  if (file == nullptr) return std::nullopt;
  if (id == prefixId_ && prefix_) return Position{file, prefix_->offsetInUnit(offset)};
  const bool isFragment = fragments_.contains(id);
  for (const Replacement& body : file->replacements) {
    if (body.fragment == id) return Position{file, file->currentOffset(body.begin) + offset};
    if (!isFragment && body.begin <= offset && offset < body.end) return std::nullopt;
  }
  if (isFragment) return std::nullopt;
  return Position{file, file->currentOffset(offset)};
}

SourceLocation SourceMap::locationAt(const SourceFile& file, std::uint32_t offset) const {
  if (file.id.isInvalid() || offset > textOf(file).size()) return {};
  for (const Replacement& body : file.replacements) {
    if (offset < body.begin) break;
    if (offset < body.begin + body.length) return sources_.getComposedLoc(body.fragment, offset - body.begin);
    offset += (body.end - body.begin) - body.length;
  }
  return sources_.getComposedLoc(file.id, offset);
}

}  // namespace cudals
