#include "server/index/index.h"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <llvm/Support/Threading.h>

#include "analysis/files.h"
#include "analysis/link/linker.h"
#include "server/index/records.h"

namespace cudals {

namespace asio = boost::asio;

namespace {

Texts differingFromDisk(Texts texts) {
  std::erase_if(texts, [](const auto& open) { return readFile(open.first) == *open.second; });
  return texts;
}

}  // namespace

struct Index::Shelf {
  Shelf(const CheckerSetup& setup, ProjectOptions options)
      : project(std::move(options)), records(setup.workspaceFolders, setup.cacheFolder, scans) {}

  Faults link(const OpenUnits& units, std::vector<BuildSettings>& missing) {
    // A new file may be the cure.
    if (std::exchange(hasFaults, false)) project.forgetFileLists();
    Linker linker(project, scans, [&](const BuildSettings& unit) -> const Linkage* {
      if (const auto open = units.find(unit.unit); open != units.end()) return open->second.linkage.get();
      const wire::Record* record = records.find({unit});
      return record != nullptr ? &record->linkage : nullptr;
    });
    Faults faults;
    for (const auto& [name, unit] : units) {
      if (unit.linkage == nullptr) continue;
      LinkOutcome outcome = linker.link(unit.settings, *unit.linkage);
      hasFaults |= !outcome.faults.empty();
      if (outcome.missing.empty()) faults[name] = std::move(outcome.faults);
      llvm::copy_if(outcome.missing, std::back_inserter(missing),
                    [&](const BuildSettings& other) { return !units.contains(other.unit); });
    }
    return faults;
  }

  std::optional<BuildSettings> nextToIndex() {
    if (!std::exchange(hasListed, true)) {
      for (const std::string& folder : project.folders()) llvm::append_range(all, project.unitsBelow(folder));
    }
    if (visited == all.size()) return std::nullopt;
    scans.lookAgain({});
    const Texts none;
    IncludeGraph graph(none);
    BuildSettings unit = project.settingsFor(all[visited++], graph);
    return records.find({unit}) == nullptr ? std::optional(unit) : std::nullopt;
  }

  Project project;
  SourceScans scans;
  Records records;
  bool hasFaults = false;
  bool hasListed = false;
  std::vector<std::string> all;
  std::size_t visited = 0;
  asio::thread_pool thread{1};
};

Index::Index(const CheckerSetup& setup, ProjectOptions options, std::function<void()> onGrowth)
    : setup_(setup),
      onGrowth_(std::move(onGrowth)),
      queue_(setup, std::max(llvm::hardware_concurrency().compute_thread_count() / 2, 2U)),
      shelf_(std::make_unique<Shelf>(setup, std::move(options))) {}

Index::~Index() = default;

void Index::link(Texts texts, OpenUnits units, std::function<void(Faults)> then) {
  asio::post(shelf_->thread, [this, texts = std::move(texts), units = std::move(units), then = std::move(then)] {
    shelf_->scans.lookAgain(texts);
    std::vector<BuildSettings> missing;
    Faults faults = shelf_->link(units, missing);
    Texts unsaved = missing.empty() ? Texts() : differingFromDisk(texts);
    asio::post(setup_.loop,
               [this, then, faults = std::move(faults), missing = std::move(missing), unsaved = std::move(unsaved)] {
                 for (const BuildSettings& unit : missing) {
                   if (beingIndexed_.insert(unit.unit).second) index(unit, unsaved, Urgency::Transient);
                 }
                 then(faults);
               });
  });
}

void Index::growInBackground() {
  if (std::exchange(isGrowing_, true)) return;
  asio::post(shelf_->thread, [this] {
    std::optional<BuildSettings> next = shelf_->nextToIndex();
    asio::post(setup_.loop, [this, next = std::move(next), visited = shelf_->visited, all = shelf_->all.size()] {
      isGrowing_ = next.has_value();
      progress_ = next || visited != all ? std::optional(std::pair(visited - 1, all)) : std::nullopt;
      if (next) {
        index(*next, {}, Urgency::Background);
      } else if (visited != all) {
        growInBackground();
      }
    });
  });
}

void Index::forgetBuildDescriptions() {
  asio::post(shelf_->thread, [&shelf = *shelf_] {
    shelf.project = Project(shelf.project.options());
    shelf.hasListed = false;
    shelf.all.clear();
    shelf.visited = 0;
  });
}

void Index::index(BuildSettings unit, Texts unsaved, Urgency urgency) {
  const auto keep = [this, unit, unsaved, urgency, start = std::chrono::system_clock::now()](UnitResult result) {
    asio::post(shelf_->thread, [this, unit, unsaved, urgency, start, result = std::move(result)] {
      shelf_->scans.lookAgain(unsaved);
      const bool isFromDisk =
          llvm::none_of(result.inputs, [&](const std::string& file) { return unsaved.contains(file); });
      if (!isOvertaken(result, start)) shelf_->records.keep({unit}, result, isFromDisk);
      asio::post(setup_.loop, [this, name = unit.unit, urgency] {
        if (urgency == Urgency::Background) {
          isGrowing_ = false;
        } else {
          beingIndexed_.erase(name);
          onGrowth_();
        }
      });
    });
  };
  queue_.add({{std::move(unit)}, std::move(unsaved), urgency, /*wantsFixes=*/false, keep});
}

}  // namespace cudals
