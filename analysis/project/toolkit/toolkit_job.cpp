#include "analysis/project/toolkit/toolkit_job.h"

#include <map>
#include <set>

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"

namespace cudals {
namespace {

namespace paths = llvm::sys::path;
using llvm::StringRef;

/// The toolkit and the standard library test only reserved names, their own and NDEBUG, and declare lower-case ones.
bool isOwnMacro(StringRef flag) {
  if (!flag.consume_front("-D") && !flag.consume_front("-U")) return false;
  const StringRef name = flag.take_while(isNameCharacter);
  const auto starts = [&](StringRef start) { return name.starts_with(start); };
  return name.upper() == name && llvm::none_of(std::array{"_", "CUDA", "CU_", "NV", "NDEBUG"}, starts);
}

}  // namespace

Job toolkitJobOf(const Job& job) {
  if (!job.settings.preIncludes.empty()) return job;
  Job shared{job.settings, job.pass, {}, job.cacheFolder};
  std::erase_if(shared.settings.languageFlags,
                [](StringRef flag) { return flag.starts_with_insensitive("-i") || isOwnMacro(flag); });
  return shared;
}

std::string macrosAfterToolkit(const BuildSettings& settings) {
  std::string directives;
  for (const StringRef flag : settings.languageFlags) {
    if (!settings.preIncludes.empty() || !isOwnMacro(flag)) continue;
    const auto [name, value] = flag.drop_front(2).split('\n').first.split('=');
    directives += flag[1] == 'U' ? compose("#undef {0}\n", name)
                                 : compose("#define {0} {1}\n\n", name, flag.contains('=') ? value : "1");
  }
  return directives;
}

std::vector<std::string> placesThatHide(const BuildSettings& settings, llvm::ArrayRef<StringRef> headers) {
  if (!settings.preIncludes.empty()) return {};
  // By the folder that it is included with, as in `bits/`, or by none.
  std::map<StringRef, std::set<StringRef>> names;
  for (const StringRef header : headers) {
    const StringRef parent = paths::filename(paths::parent_path(header));
    const bool isSearched = parent == "include" || llvm::any_of(parent, llvm::isDigit);
    names[isSearched ? "" : parent].insert(paths::filename(header));
  }
  std::vector<std::string> places;
  for (const std::string& folder : settings.includeFolders()) {
    if (llvm::is_contained(settings.toolkit.includeFolders, folder) ||
        llvm::is_contained(settings.languageFlags, "-iquote" + folder))
      continue;
    for (const auto& [parent, files] : names) {
      const std::string inner = parent.empty() ? folder : joinPath(folder, parent);
      if (fileStamp(inner).empty()) {
        places.push_back(inner);
        continue;
      }
      for (const StringRef file : files) places.push_back(joinPath(inner, file));
    }
  }
  return places;
}

}  // namespace cudals
