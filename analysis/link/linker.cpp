#include "analysis/link/linker.h"

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/link/layouts.h"
#include "analysis/link/near_miss.h"
#include "analysis/project/file_tree.h"

namespace cudals {

namespace paths = llvm::sys::path;

namespace {

bool isLibrary(llvm::StringRef file) {
  return llvm::is_contained({".a", ".so", ".lib"}, paths::extension(file)) || paths::filename(file).contains(".so.");
}

bool isBuiltInType(llvm::StringRef word) {
  return llvm::isDigit(word.front()) ||
         llvm::is_contained({"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double",
                             "const", "volatile", "true", "false"},
                            word);
}

}  // namespace

/// The linking of one unit.
class Linker::Link {
 public:
  Link(Linker& linker, const BuildSettings& unit, const Linkage& own, Programs& programs, const LinkedProgram& program,
       std::string target)
      : linker_(linker),
        scans_(linker.scans_),
        database_(linker.project_.databaseFor(unit.unit)),
        unit_(unit),
        own_(own),
        programs_(programs),
        program_(program),
        target_(std::move(target)) {}

  LinkOutcome run() {
    for (const Definition& definition : own_.definitions) {
      if (definition.binding == Binding::Strong) findDuplicate(definition);
    }
    for (const Need& need : own_.needs) {
      if (!own_.isPartial) findDefinition(need);
    }
    return std::move(outcome_);
  }

 private:
  /// The search for one definition.
  struct Search {
    const Need& need;
    std::set<std::string> asked;
    std::optional<NearMiss> nearest;
    /// It is found, or may lie where cudals cannot see, or more units have to be parsed first.
    bool isOver = false;
  };

  const BuildSettings& settingsOf(const std::string& unit) { return linker_.settingsOf(unit, target_); }

  const Linkage* linkageOf(const std::string& unit) {
    const BuildSettings& settings = settingsOf(unit);
    const Linkage* linkage = linker_.linkageOf_(settings);
    if (linkage == nullptr && !llvm::is_contained(outcome_.missing, settings)) outcome_.missing.push_back(settings);
    return linkage;
  }

  /// The source and what it includes.
  std::vector<std::string> filesOf(const std::string& source) {
    std::vector<std::string> files = {source};
    llvm::append_range(files, linker_.graph_.includedBy(settingsOf(source)));
    return files;
  }

  bool mentions(llvm::ArrayRef<std::string> files, llvm::StringRef word) {
    return llvm::any_of(files, [&](const std::string& file) { return scans_.mentions(file, word); });
  }

  void findDuplicate(const Definition& mine) {
    const bool isInHeader = mine.place.file != unit_.unit;
    if (!isInHeader && !unit_.described) return;
    std::vector<std::string> peers = isInHeader ? program_.units : scans_.filesMentioning(mine.symbol.word);
    std::erase_if(peers, [&](const std::string& peer) {
      // With no description, a source that another includes is taken to be compiled only there.
      if (peer == unit_.unit || (peer == mine.place.file && !unit_.described) || !isCOrCpp(peer) ||
          !program_.holds(peer))
        return true;
      if (!isInHeader) return !areSurelyLinked(peer) || !scans_.mayDefine(peer, mine.symbol.word);
      if (!mayBeLinked(peer) || !mayBeLinked(unit_.unit)) return true;
      const std::vector<std::string> files = filesOf(peer);
      return !llvm::is_contained(files, mine.place.file) || llvm::is_contained(files, unit_.unit);
    });
    for (const std::string& peer : peers) {
      const Linkage* theirs = linkageOf(peer);
      if (theirs == nullptr) return;
      const BuildSettings& other = settingsOf(peer);
      const auto twin = llvm::find_if(theirs->definitions, [&](const Definition& each) {
        const bool clashOnDevice = mine.onDevice && each.onDevice && unit_.relocatable && other.relocatable;
        return each.binding == Binding::Strong && each.symbol.key == mine.symbol.key &&
               ((mine.onHost && each.onHost) || clashOnDevice);
      });
      if (twin == theirs->definitions.end() || (!unit_.isCuda && !other.isCuda)) continue;
      // Of a library, the linker may take only one of the two.
      const bool isCertain = unit_.described && !program_.main.empty() && areSurelyLinked(peer);
      LinkFault fault{LinkFault::Kind::Duplicate, mine.symbol.key, !mine.onHost,
                      isCertain ? Severity::Error : Severity::Warning};
      if (twin->place.file == mine.place.file) {
        const auto [first, second] = std::minmax(unit_.unit, peer);
        fault.message = compose("'{0}' is defined twice, as both {1} and {2} include this definition", mine.symbol.name,
                                paths::filename(first), paths::filename(second));
      } else {
        fault.message =
            compose("'{0}' is defined twice: {1} defines it too", mine.symbol.name, paths::filename(twin->place.file));
        fault.notes = {{twin->place, "the other definition"}};
      }
      outcome_.faults.push_back(std::move(fault));
      return;
    }
  }

  /// Further from a sole `main` there may be tests and tools, whose `main` comes from a library.
  [[nodiscard]] bool areSurelyLinked(const std::string& peer) const {
    const llvm::StringRef folder = paths::parent_path(program_.main);
    return program_.isTarget || (paths::parent_path(peer) == folder && paths::parent_path(unit_.unit) == folder);
  }

  /// A tree that has one `main` deep inside is rather a library with a tool.
  [[nodiscard]] bool mayBeLinked(const std::string& unit) const {
    return program_.isTarget || isInside(unit, paths::parent_path(paths::parent_path(program_.main)));
  }

  void findDefinition(const Need& need) {
    Search search{need, {unit_.unit}};
    consider(search, unit_, own_);
    std::vector<std::string> near = scans_.filesMentioning(need.symbol.word);
    std::erase_if(near, [&](const std::string& file) {
      return !program_.holds(file) || !scans_.mayDefine(file, need.symbol.word);
    });
    ask(search, std::move(near));
    if (search.isOver || (need.isOutOfReach && search.nearest)) return;

    const std::vector<std::string>& sources = programs_.allSources();
    std::vector<std::string> far = scans_.filesMentioning(need.symbol.word);
    std::erase_if(far, [&](const std::string& file) {
      return !std::ranges::binary_search(sources, file) || !scans_.mayDefine(file, need.symbol.word);
    });
    ask(search, std::move(far));
    if (search.isOver || need.isOutOfReach || !faultOf(search)) return;

    // Before it is called a fault: a definition may also come from a header or a macro.
    std::vector<std::string> indirect;
    llvm::copy_if(sources, std::back_inserter(indirect), [&](const std::string& source) {
      if (search.asked.contains(source) || belongsElsewhere(source)) return false;
      if (!isCOrCpp(source)) return scans_.mentions(source, need.symbol.word);
      const std::vector<std::string> files = filesOf(source);
      return scans_.stampOf(source) == 0 || mentions(files, need.symbol.word) ||
             scans_.mayPaste(files, need.symbol.word) || linker_.graph_.hasLooseEnds(settingsOf(source));
    });
    ask(search, std::move(indirect));
    if (std::optional<LinkFault> fault = search.isOver ? std::nullopt : faultOf(search))
      outcome_.faults.push_back(std::move(*fault));
  }

  /// One executable does not use the definitions of another.
  bool belongsElsewhere(const std::string& source) {
    const auto listed = database_.find(source);
    if (program_.main.empty() || program_.holds(source) || listed == database_.end() || !listed->second.others.empty())
      return false;
    if (scans_.mainIn(source) == SourceScans::Main::Surely) return true;
    const LinkedProgram* other = listed->second.target.empty() ? nullptr : programs_.of(source);
    return other != nullptr && !other->main.empty();
  }

  /// Whether the one reading of the source that cudals has tells all that it defines.
  bool isCommandKnown(const std::string& source) {
    const auto listed = database_.find(source);
    if (!isCOrCpp(source) || (listed != database_.end() && listed->second.hasVariants)) return false;
    const BuildSettings& settings = settingsOf(source);
    // g++ reads a .c file as C++.
    return !source.ends_with(".c") || settings.isCuda ||
           (listed != database_.end() && compilesPlainCpp(listed->second) &&
            !paths::filename(settings.compiler).contains("++"));
  }

  void ask(Search& search, std::vector<std::string> sources) {
    constexpr std::size_t mostAtOnce = 2;
    const Need& need = search.need;
    sortByNearness(sources, need.declaredIn);
    std::ranges::stable_partition(
        sources, [&](const std::string& source) { return paths::stem(source) == paths::stem(need.declaredIn); });
    std::size_t unknown = 0;
    for (const std::string& source : sources) {
      if (search.isOver || unknown == mostAtOnce) break;
      if (!search.asked.insert(source).second || belongsElsewhere(source)) continue;
      if (!isCommandKnown(source)) {
        search.isOver = true;
      } else if (const Linkage* linkage = linkageOf(source)) {
        consider(search, settingsOf(source), *linkage);
      } else {
        ++unknown;
      }
    }
    search.isOver |= unknown != 0;
  }

  void consider(Search& search, const BuildSettings& definer, const Linkage& linkage) {
    const Need& need = search.need;
    bool isTraced = llvm::any_of(linkage.needs, [&](const Need& each) { return each.symbol.word == need.symbol.word; });
    for (const Definition& definition : linkage.definitions) {
      if (definition.symbol.word != need.symbol.word) continue;
      isTraced = true;
      const bool isMeant = definition.symbol.key == need.symbol.key ||
                           (definition.binding == Binding::Template && definition.symbol.name == need.symbol.name);
      if (need.isOutOfReach && isMeant) {
        outcome_.faults.push_back({.kind = LinkFault::Kind::OutOfReach,
                                   .key = need.symbol.key,
                                   .onDevice = need.onDevice,
                                   .notes = {{definition.place, "it is defined here, in another unit"}}});
      }
      search.isOver = need.isOutOfReach ? isMeant : serves(definition, definer, need);
      if (search.isOver) return;
      std::optional<NearMiss> miss =
          unit_.isCuda || definer.isCuda ? nearMiss(definition, definer, need) : std::nullopt;
      if (!miss || (search.nearest && search.nearest->rank <= miss->rank)) continue;
      const std::vector<std::string> files = filesOf(definer.unit);
      const auto testsMacros = [&](const std::string& file) { return scans_.testsMacros(file); };
      search.isOver =
          miss->mayBeAnother && (!definer.described || !unit_.described) && llvm::any_of(files, testsMacros);
      if (search.isOver) return;
      // An instantiation cannot name a type that only the caller knows.
      if (!llvm::all_of(wordsOf(need.symbol.declaration),
                        [&](llvm::StringRef word) { return isBuiltInType(word) || mentions(files, word); }))
        miss->fault.fixes.clear();
      search.nearest = std::move(miss);
    }
    // Under flags that cudals does not know, the definition may be switched on.
    search.isOver =
        linkage.isPartial || (!definer.described && !isTraced && scans_.mayDefine(definer.unit, need.symbol.word));
  }

  std::optional<LinkFault> faultOf(const Search& search) {
    const Symbol& symbol = search.need.symbol;
    if ((!search.nearest || search.nearest->mayBeAnother) &&
        (namesLibraries() || hasLibraryNear(search.need.declaredIn)))
      return std::nullopt;
    if (search.nearest) return search.nearest->fault;
    // A library leaves symbols to its users, and a host function may be a library's.
    const bool isCudas = search.need.onDevice || symbol.kind == SymbolKind::Kernel;
    if (program_.main.empty() || !unit_.described || !unit_.isCuda || symbol.isInstantiation ||
        (!isCudas && (symbol.isExternC || symbol.kind == SymbolKind::Member)) || !isOwnHeader(search.need.declaredIn))
      return std::nullopt;
    return LinkFault{
        .key = symbol.key,
        .onDevice = search.need.onDevice,
        .message = compose("'{0}' is declared, but no unit of the program defines it", symbol.declaration)};
  }

  bool namesLibraries() {
    return llvm::any_of(linker_.project_.commandFor(unit_.unit).words,
                        [](llvm::StringRef word) { return word.starts_with("-L") || isLibrary(word); });
  }

  /// Whether the header is one of the program's own, and not that of a library which comes without its sources.
  [[nodiscard]] bool isOwnHeader(const std::string& header) const {
    const llvm::StringRef folder = paths::parent_path(header);
    return llvm::any_of(program_.units, [&](const std::string& unit) {
      return paths::parent_path(unit) == folder || paths::stem(unit) == paths::stem(header) ||
             (paths::filename(folder) == "include" && isInside(unit, paths::parent_path(folder)));
    });
  }

  /// Whether a library that the build does not make lies around the header, as in `lib` beside `include`.
  bool hasLibraryNear(const std::string& header) {
    Project& project = linker_.project_;
    const std::string top = project.workspaceFolderOf(unit_.unit);
    const std::string build = paths::parent_path(project.commandFor(unit_.unit).origin).str();
    return llvm::any_of(project.pathsIn(top), [&](const std::string& path) {
      return isLibrary(path) && isInside(path, paths::parent_path(paths::parent_path(header))) &&
             (!isInside(path, build) || isInside(top, build));
    });
  }

  Linker& linker_;
  SourceScans& scans_;
  const CompileDatabase& database_;
  const BuildSettings& unit_;
  const Linkage& own_;
  Programs& programs_;
  const LinkedProgram& program_;
  std::string target_;
  LinkOutcome outcome_;
};

const BuildSettings& Linker::settingsOf(const std::string& unit, const std::string& target) {
  const CompileDatabase*& database = databases_[unit];
  if (database == nullptr) database = &project_.databaseFor(unit);
  const Command* later = nullptr;
  if (const auto listed = database->find(unit);
      listed != database->end() && !target.empty() && listed->second.target != target) {
    const std::vector<Command>& others = listed->second.others;
    if (const auto found = std::ranges::find(others, target, &Command::target); found != others.end()) later = &*found;
  }
  const auto [known, isNew] = settings_.try_emplace({unit, later});
  if (isNew)
    known->second = later != nullptr ? project_.settingsFor(unit, *later, graph_) : project_.settingsFor(unit, graph_);
  return known->second;
}

std::optional<std::string> Linker::targetOf(const BuildSettings& unit) {
  const CompileDatabase& database = project_.databaseFor(unit.unit);
  const auto listed = database.find(unit.unit);
  if (listed == database.end()) return "";
  for (const Command* command : listed->second.all()) {
    if (settingsOf(unit.unit, command->target) == unit) return command->target;
  }
  return std::nullopt;
}

Programs& Linker::programsAround(const std::string& unit) {
  const CompileDatabase& database = project_.databaseFor(unit);
  const std::string folder = project_.workspaceFolderOf(unit);
  std::unique_ptr<Programs>& programs = programs_[{&database, folder}];
  if (programs == nullptr) programs = std::make_unique<Programs>(project_, database, folder, scans_);
  return *programs;
}

LinkOutcome Linker::link(const BuildSettings& unit, const Linkage& linkage) {
  const auto mayClash = [&](const Definition& each) {
    return each.binding == Binding::Strong && (unit.described || each.place.file != unit.unit);
  };
  LinkOutcome outcome;
  const bool concernsOthers = !linkage.needs.empty() || llvm::any_of(linkage.definitions, mayClash);
  if (const std::optional<std::string> target = concernsOthers ? targetOf(unit) : std::nullopt) {
    Programs& programs = programsAround(unit.unit);
    if (const LinkedProgram* program = target->empty() ? programs.of(unit.unit) : &programs.ofTarget(*target))
      outcome = Link(*this, unit, linkage, programs, *program, *target).run();
  }
  llvm::append_range(outcome.faults, layoutFaults(linkage));
  return outcome;
}

}  // namespace cudals
