#include "analysis/frontend/parse/trusted_code.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>

#include "analysis/base/files.h"

namespace cudals {

using namespace clang;

TrustedCode::TrustedCode(const Preprocessor& preprocessor, SourceMap& map, const BuildSettings& settings)
    : sources_(preprocessor.getSourceManager()), map_(map) {
  for (const std::string& folder : settings.toolkit.includeFolders) folders_.push_back(realPath(folder));
  const std::vector<std::string> named = settings.includeFolders();
  for (const HeaderSearchOptions::Entry& entry : preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries) {
    // The C library's folders, /usr/local/include among them, hold whatever else is installed too.
    const bool isCompilers = (entry.Group == frontend::System || entry.Group == frontend::After) &&
                             !llvm::is_contained(named, entry.Path) && entry.Path != "/usr/local/include";
    if (isCompilers) folders_.push_back(realPath(entry.Path));
  }
}

bool TrustedCode::holds(SourceLocation location) const {
  if (location.isInvalid()) return true;
  if (!sources_.isInSystemHeader(location)) return false;
  const FileID id = sources_.getFileID(sources_.getExpansionLoc(location));
  if (const auto known = known_.find(id); known != known_.end()) return known->second;
  const SourceFile* file = map_.fileOf(id);
  // The C library's headers count where trusted code is the first to include them.
  const bool isTrusted = file == nullptr ||
                         llvm::any_of(folders_, [&](StringRef each) { return isInside(file->path, each); }) ||
                         (sources_.getIncludeLoc(id).isValid() && holds(sources_.getIncludeLoc(id)));
  return known_[id] = isTrusted;
}

}  // namespace cudals
