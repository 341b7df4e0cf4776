#include "server/cli/tally.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/base/text.h"
#include "server/cli/output.h"

namespace cudals {
namespace {

const char* spelling(Omission reason) {
  using enum Omission;
  switch (reason) {
    case FaultyDescription:
      return "the build description or project file is faulty";
    case Missing:
      return "missing";
    case Unreadable:
      return "unreadable";
    case NotCuda:
      return "not CUDA source, and no CUDA unit reads it";
    case NotBuiltAsCuda:
      return "no command compiles it as CUDA";
    case NeedsIncluder:
      return "its #include is inactive, and it does not compile alone";
    case NeedsHeader:
      return "no command lists it, and a header that it needs is missing";
    case NotIncluded:
      return "no checked unit includes it";
    case SystemHeader:
      return "read only as a system header";
    case UpperCase:
      return "the ending is not in lower case";
    case NoKernel:
      return "holds no kernel";
    case InBuildFolder:
      return "in a build folder or package environment";
    case Hidden:
      return "hidden";
    case LinksUpward:
      return "links to a folder above";
    case Excluded:
      return "excluded";
  }
  llvm_unreachable("each reason has a case");
}

std::string someOf(const std::set<std::string>& paths) {
  constexpr std::size_t mostNamed = 3;
  std::vector<std::string> names;
  for (auto path = paths.begin(); path != paths.end() && names.size() < mostNamed; ++path)
    names.push_back(displayed(*path));
  if (paths.size() > mostNamed) names.push_back(compose("{0} more", paths.size() - mostNamed));
  return listed(names);
}

}  // namespace

bool Tally::hasFailure() const {
  return llvm::any_of(leftOut, [](const auto& each) { return each.second < Omission::NotBuiltAsCuda; });
}

std::string Tally::line() const {
  std::string text = compose("checked {0} file{1}", checked.size(), checked.size() == 1 ? "" : "s");
  if (!checkedInPart.empty()) text += compose(", {0} only in part", someOf(checkedInPart));
  std::map<Omission, std::set<std::string>> byReason;
  for (const auto& [path, reason] : leftOut) byReason[reason].insert(path);
  std::vector<std::string> groups;
  groups.reserve(byReason.size());
  for (const auto& [reason, paths] : byReason) groups.push_back(compose("{0} ({1})", someOf(paths), spelling(reason)));
  text += groups.empty() ? "; left out none" : compose("; left out {0}: {1}", leftOut.size(), llvm::join(groups, "; "));
  return printable(text);
}

}  // namespace cudals
