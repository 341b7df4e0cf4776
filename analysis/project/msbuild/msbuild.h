// MSBuild's evaluation of a project: properties and imports first, then item definitions, then items.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace cudals::msbuild {

/// By lower-case name, as MSBuild ignores case. The values are still escaped.
using Values = std::map<std::string, std::string>;

struct Item {
  std::string path;
  Values metadata;
};

struct Evaluation {
  Values properties;
  /// By lower-case item type.
  std::map<std::string, Values> definitions;
  std::map<std::string, std::vector<Item>> items;
  /// The project and all that it imports, or would if they existed.
  std::vector<std::string> files;
};

/// An import that is missing, as Visual Studio's own are on other systems, is passed over. A property function is
/// empty.
llvm::Expected<Evaluation> evaluate(const std::string& project, const Values& globalProperties);

/// Splits a list at its semicolons, and undoes escapes such as %3B.
std::vector<std::string> itemsOf(llvm::StringRef list);
std::string unescaped(llvm::StringRef text);
/// Takes either kind of slash.
std::string pathIn(llvm::StringRef folder, llvm::StringRef path);

}  // namespace cudals::msbuild
