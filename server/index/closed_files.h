#pragma once

#include <map>
#include <memory>
#include <set>

#include "analysis/project/project.h"
#include "server/index/records.h"

namespace cudals {

struct LinkedUnit {
  BuildSettings settings;
  /// Null while it is not known.
  std::shared_ptr<const Linkage> linkage;
};
using LinkedUnits = std::map<std::string, LinkedUnit>;
/// By unit.
using LinkFaults = std::map<std::string, std::vector<LinkFault>>;
/// By file.
using Outlines = std::map<std::string, std::shared_ptr<const Outline>>;

/// A unit that has to be parsed for the index.
struct ParseRequest {
  BuildSettings unit;
  std::vector<std::string> filesToOutline;
};

/// What the index knows of the files that are not open. It reads the disk, and parses nothing.
class ClosedFiles {
 public:
  ClosedFiles(const CheckerSetup& setup, ProjectOptions options)
      : cacheFolder_(setup.cacheFolder),
        project_(std::move(options)),
        records_(setup.workspaceFolders, setup.cacheFolder, scans_) {}

  /// A unit that has to wait for `requests`, or for an open unit, is left out.
  LinkFaults link(const Texts& texts, const LinkedUnits& units, std::vector<ParseRequest>& requests);
  /// Those that hold `word`, or with none all that there are. `requests` would give the missing ones.
  Outlines outlines(const Texts& texts, const std::string& word, std::vector<ParseRequest>& requests);
  /// Looks at the next unit of the workspace.
  std::optional<ParseRequest> visitNext();
  void keep(const ParseRequest& request, const Texts& unsaved, UnitResult result);
  void forgetBuildDescriptions();

  [[nodiscard]] std::size_t visited() const { return visited_; }
  const std::vector<std::string>& units();

 private:
  /// The unit and the workspace's headers that it reads.
  std::vector<std::string> filesOf(const BuildSettings& unit, IncludeGraph& graph);
  /// What the outlines of a unit's files depend on alike. Empty for a unit that has never been parsed.
  std::string outlineContext(const BuildSettings& unit, IncludeGraph& graph);
  std::string outlineEntry(const std::string& file, BuildSettings unit, const std::string& context,
                           IncludeGraph& graph);
  /// Null if the cache lacks the entry.
  std::shared_ptr<const Outline> outlineOf(const std::string& file, const std::string& entry);

  std::string cacheFolder_;
  Project project_;
  SourceScans scans_;
  Records records_;
  /// By file, with its entry.
  std::map<std::string, std::pair<std::string, std::shared_ptr<const Outline>>> outlines_;
  bool hasFaults_ = false;
  std::optional<std::vector<std::string>> units_;
  std::size_t visited_ = 0;
  /// The files of the visited units. A header is outlined in the first unit that reads it.
  std::set<std::string> visitedFiles_;
};

}  // namespace cudals
