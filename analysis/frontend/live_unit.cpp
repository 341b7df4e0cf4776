#include "analysis/frontend/live_unit.h"

#include <clang/Lex/HeaderSearch.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/collect/compiler_errors.h"
#include "analysis/frontend/collect/precompiling.h"
#include "analysis/frontend/edit/body_editor.h"
#include "analysis/frontend/edit/containment.h"
#include "analysis/frontend/edit/late_library_body.h"
#include "analysis/frontend/flow/tree_flows.h"
#include "analysis/frontend/parse/compilation.h"
#include "analysis/frontend/query/completer.h"
#include "analysis/frontend/query/outliner.h"
#include "analysis/frontend/query/subject.h"
#include "analysis/frontend/query/tree_names.h"
#include "analysis/frontend/query/tree_syntax.h"

namespace cudals {

using namespace clang;

namespace {

/// Replaced bodies are never freed. When they add up to this, a fresh parse gives the memory back.
constexpr std::size_t mostGrowthBytes = std::size_t{128} << 20U;

/// A wanted prefix is its text and, behind a NUL, any repairs to build into it.
std::pair<StringRef, StringRef> partsOfPrefix(StringRef wanted) { return wanted.split('\0'); }

class ClangUnit final : public LiveUnit {
 public:
  explicit ClangUnit(std::unique_ptr<Compilation> compilation)
      : compilation_(std::move(compilation)),
        collector_(*compilation_),
        editor_(*compilation_, collector_),
        places_(*compilation_),
        flows_(collector_),
        names_(makeNames(collector_, compilation_->job().settings)),
        syntax_(makeSyntax(*compilation_, collector_, places_)) {}

  Change update(const Texts& texts) override {
    Change change = Change::None;
    const std::optional<std::vector<SourceFile*>> edited = editedFiles(texts);
    if (!edited) return Change::NeedsFreshParse;
    for (SourceFile* file : *edited) {
      if (!edit(*file, texts.at(file->path))) return Change::NeedsFreshParse;
      change = Change::Applied;
    }
    if (change == Change::Applied) {
      // One instantiation of an edited template shows most of what the edit did.
      for (Repairs repairs = Repairs::Made; repairs != Repairs::NoneNeeded;) {
        const std::vector<const FunctionDecl*> outdated = liveOutdated();
        if (!outdated.empty()) finish(*outdated.front());
        repairs = repairEditedBody();
        if (repairs == Repairs::NeedFreshParse) return Change::NeedsFreshParse;
      }
      if (hasDoubtfulError(/*isComplete=*/false)) return Change::NeedsFreshParse;
    }
    return change;
  }

  bool completeInBody(const Texts& texts, const CompletionPoint& point) override {
    const std::optional<std::vector<SourceFile*>> edited = editedFiles(texts);
    const auto file = compilation_->map().files().find(point.file);
    if (!edited || (!isEdited_ && !isComplete_) || !takesBodies() || file == compilation_->map().files().end() ||
        llvm::any_of(*edited, [&](const SourceFile* each) { return each != &file->second; }))
      return false;
    const BodyEditor::Trial trial = editor_.tryCompletion(file->second, *texts.at(point.file), point);
    isSpent_ = !trial.isHarmless;
    return trial.isAnswered;
  }

  [[nodiscard]] std::vector<std::string> includeFolders() const override {
    std::vector<std::string> folders;
    for (const DirectoryLookup& folder : compilation_->preprocessor().getHeaderSearchInfo().search_dir_range())
      folders.push_back(folder.getName().str());
    return folders;
  }

  [[nodiscard]] std::optional<std::vector<std::string>> macroParameters(StringRef name, const std::string& file,
                                                                        StringRef before) const override {
    SourceMap& map = compilation_->map();
    const auto read = map.files().find(file);
    if (read == map.files().end()) return std::nullopt;
    // The last place that both texts share.
    SourceLocation place = map.locationAt(read->second, commonHead(map.textOf(read->second), before));
    if (place.isInvalid())
      place = compilation_->sources().getLocForStartOfFile(compilation_->sources().getMainFileID());
    Preprocessor& preprocessor = compilation_->preprocessor();
    const MacroInfo* macro =
        preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(name), place).getMacroInfo();
    if (macro == nullptr || !macro->isFunctionLike()) return std::nullopt;
    std::vector<std::string> parameters;
    for (const IdentifierInfo* each : macro->params()) parameters.push_back(each->getName().str());
    if (macro->isVariadic()) parameters.back() = macro->isGNUVarargs() ? parameters.back() + "..." : "...";
    return parameters;
  }

  Plan betterPlan() override {
    if (isEdited_ || betterPlan_ != nullptr) return betterPlan_;
    ParsePlan plan = compilation_->plan();
    const bool isRepaired = plan.takeUp(takeRepairs(), compilation_->sources(), compilation_->map());
    const bool doubts = doubtsDelayedTemplates();
    plan.delaysTemplates &= !doubts;
    if (isRepaired || doubts) betterPlan_ = std::make_shared<ParsePlan>(std::move(plan));
    return betterPlan_;
  }

  bool isComplete() override {
    return isComplete_ || (!compilation_->hasPendingInstantiations() && unfinished().empty());
  }

  Progress complete(llvm::function_ref<bool()> interrupt) override {
    if (isSpent_ && !isComplete_) return Progress::NeedsFreshParse;
    while (!isComplete_) {
      if (!finishAll(interrupt)) return Progress::Interrupted;
      const Repairs repairs = isEdited_ ? repairEditedBody() : Repairs::NoneNeeded;
      if (repairs == Repairs::NeedFreshParse) return Progress::NeedsFreshParse;
      if (repairs == Repairs::NoneNeeded) break;
    }
    if (isComplete_) return Progress::Complete;
    if (isEdited_ ? hasDoubtfulError(/*isComplete=*/true) || doubtsDelayedTemplates() : betterPlan() != nullptr)
      return Progress::NeedsFreshParse;
    isComplete_ = true;
    if (compilation_->hasDelayedTemplates()) collector_.describeVariablesAgain();
    for (LoggedError& logged : compilation_->log().errors()) {
      if (logged.cause != ErrorCause::DeferredInstantiation || std::exchange(logged.isConfirmed, true)) continue;
      // The call graph does not show what uses it, so it could not show when nothing does.
      if (!isLive(logged.function)) logged.cause = ErrorCause::RememberedWork;
    }
    if (!isEdited_) firstBytes_ = allocatedBytes();
    return Progress::Complete;
  }

  Scene scene() override {
    const bool isWhole = isComplete();
    const Reach& reached = reach();
    collectErrors(*compilation_, collector_, reached, isWhole);
    return {compilation_->job(), collector_.program(), reached, places_, *names_, flows_, *syntax_, isWhole};
  }

  PassDifferences passDifferences() override {
    PassRecord& record = *compilation_->passRecord();
    // The toolkit declares some functions for some passes only.
    Boundaries ofCallees = 0;
    const Program& program = collector_.program();
    for (const FunctionId id : reach().liveExamined()) {
      for (const Call& call : program.functions[id].calls) {
        if (program.functions[call.callee].isExamined) continue;
        const auto [known, isNew] = boundariesOfCallees_.try_emplace(call.callee);
        if (isNew) known->second = record.around(collector_.declarationOf(call.callee));
        ofCallees |= known->second;
      }
    }
    return record.differences(ofCallees);
  }

  std::optional<Subject> subjectAt(const std::string& file, std::uint32_t offset) override {
    return cudals::subjectAt(file, offset, *compilation_, collector_, places_);
  }

  std::optional<Outline> outlineOf(const std::string& file, std::optional<std::uint32_t> offset) override {
    std::optional<Outline> outline = cudals::outlineOf(file, offset, *compilation_, collector_, places_);
    PassRecord* record = compilation_->passRecord();
    if (outline && !offset && record != nullptr)
      outline->differsOnHost = llvm::is_contained(record->differences(0).filesOnHost, file);
    return outline;
  }

  Completion completionAt(const Texts& texts, const Cursor& cursor,
                          llvm::function_ref<void()> beforeFullParse) override {
    return completeAt(compilation_->job(), *this, texts, cursor, beforeFullParse);
  }

  [[nodiscard]] std::vector<std::string> inputs() const override { return filesRead(/*ofLibraries=*/false); }
  [[nodiscard]] std::vector<std::string> libraryInputs() const override {
    std::vector<std::string> paths = filesRead(/*ofLibraries=*/true);
    llvm::append_range(paths, compilation_->absentFiles());
    return paths;
  }

  [[nodiscard]] std::vector<std::string> wantedPrefixes() const override {
    std::vector<std::string> wanted = prefixesWantedBy(*compilation_, places_);
    const ParsePlan& plan = compilation_->plan();
    for (std::string& prefix : wanted) prefix += plan.repairedFiles.empty() ? "" : '\0' + plan.repairs.encoded();
    return wanted;
  }

  void storePrefix(const std::string& prefix, const std::vector<Finding>& findings, bool needsHostPass) override {
    if (PassRecord* record = compilation_->passRecord()) record->store(needsHostPass ? betweenSides : 0);
    storeAsPrefix(*compilation_, collector_, places_, partsOfPrefix(prefix).first.str(), findings);
  }

 private:
  enum class Repairs : std::uint8_t { NoneNeeded, Made, NeedFreshParse };

  const Reach& reach() {
    if (!reach_) reach_.emplace(collector_.program(), [&](FunctionId id) { collector_.collect(id); });
    return *reach_;
  }

  /// Whether there is an error in a library, which the delay may have caused, as it makes later names visible.
  [[nodiscard]] bool doubtsDelayedTemplates() const {
    return compilation_->hasDelayedTemplates() &&
           llvm::any_of(compilation_->log().errors(), [&](const LoggedError& logged) {
             return (logged.function != nullptr || !logged.instantiating.empty()) &&
                    logged.excuse != Recovery::LeaveToDevicePass && !places_.isInUserCode(logged.error.spot);
           });
  }

  [[nodiscard]] std::vector<std::string> filesRead(bool ofLibraries) const {
    std::vector<std::string> paths;
    for (const auto& [path, file] : compilation_->map().files()) {
      if (file.readings != 0 && (file.isUsers || file.isOpen) != ofLibraries) paths.push_back(path);
    }
    return paths;
  }

  /// The open files whose text is new. Nothing if more has changed than that.
  [[nodiscard]] std::optional<std::vector<SourceFile*>> editedFiles(const Texts& texts) const {
    // A header that was missing may be there by now.
    if (isSpent_ || compilation_->sema().getDiagnostics().hasFatalErrorOccurred()) return std::nullopt;
    std::vector<SourceFile*> edited;
    for (auto& [path, file] : compilation_->map().files()) {
      if (file.readings == 0) continue;
      const auto open = texts.find(path);
      if (file.isOpen != (open != texts.end())) return std::nullopt;
      if (!file.isOpen && file.isUsers && fileStamp(path) != file.stamp) return std::nullopt;
      if (file.isOpen && open->second != file.text && *open->second != *file.text) edited.push_back(&file);
    }
    return edited;
  }

  /// Only C++ has bodies that can be parsed late.
  [[nodiscard]] bool takesBodies() const {
    return !compilation_->job().settings.isOpenCl && allocatedBytes() <= firstBytes_ + mostGrowthBytes;
  }

  bool edit(SourceFile& file, const std::shared_ptr<const std::string>& text) {
    if ((!isEdited_ && complete([] { return false; }) != Progress::Complete) || !takesBodies()) return false;
    isEdited_ = true;
    isComplete_ = false;
    const bool applied = editor_.edit(file, text);
    factsChanged();
    return applied;
  }

  /// The helpers that repairs are written with exist only in CUDA.
  ErrorLog::RepairRequests takeRepairs() {
    return compilation_->job().settings.isCuda ? compilation_->log().takeRepairs() : ErrorLog::RepairRequests();
  }

  Repairs repairEditedBody() {
    const ErrorLog::RepairRequests requests = takeRepairs();
    if (requests.wanted.empty() && requests.faulty.empty()) return Repairs::NoneNeeded;
    const bool isMade = requests.faulty.empty() && editor_.repair(requests.wanted);
    factsChanged();
    return isMade ? Repairs::Made : Repairs::NeedFreshParse;
  }

  /// The live functions whose bodies have yet to be parsed or instantiated.
  std::vector<const FunctionDecl*> unfinished() {
    std::vector<const FunctionDecl*> functions = liveOutdated();
    for (const FunctionId id : reach().live()) {
      const Function& function = collector_.program().functions[id];
      if (function.isPutAside) functions.push_back(definitionPutAside(*collector_.functionOf(id)));
      if (function.isLost && !contained_.contains(collector_.functionOf(id)))
        functions.push_back(collector_.functionOf(id));
    }
    compilation_->log().settle();
    for (const LoggedError& logged : compilation_->log().errors()) {
      const FunctionDecl* function =
          logged.isRepairableInTree() ? outermostFunction(*logged.function).getCanonicalDecl() : nullptr;
      if (function != nullptr && !contained_.contains(function) && isLive(function)) functions.push_back(function);
    }
    return functions;
  }

  void finish(const FunctionDecl& function) {
    if (editor_.isOutdated(&function)) {
      contained_.erase(function.getCanonicalDecl());
      editor_.instantiateAgain(function);
    } else if (function.hasSkippedBody()) {
      parseLibraryBody(function, *compilation_);
      collector_.bodyChanged(function);
    } else if (contained_.insert(function.getCanonicalDecl()).second) {
      instantiateAroundExcusedErrors(function, *compilation_);
    }
    factsChanged();
  }

  /// Returns false if it was interrupted.
  bool finishAll(llvm::function_ref<bool()> interrupt) {
    while (!isComplete()) {
      if (interrupt()) return false;
      if (compilation_->hasPendingInstantiations()) {
        compilation_->instantiatePending();
        factsChanged();
        continue;
      }
      for (const FunctionDecl* function : unfinished()) {
        if (interrupt()) return false;
        finish(*function);
      }
    }
    return true;
  }

  void factsChanged() {
    reach_.reset();
    for (FunctionDecl* function : compilation_->takeDefined()) {
      collector_.bodyChanged(*function);
      editor_.instantiated(*function);
    }
  }

  bool isLive(const FunctionDecl* function) { return reach().isLive(collector_.idOf(*function)); }

  std::vector<const FunctionDecl*> liveOutdated() {
    std::vector<const FunctionDecl*> outdated;
    if (!editor_.hasOutdated()) return outdated;
    for (const FunctionId id : reach().liveInUserCode()) {
      const FunctionDecl* function = collector_.functionOf(id);
      if (function == nullptr) continue;
      llvm::copy_if(function->redecls(), std::back_inserter(outdated),
                    [&](const FunctionDecl* each) { return editor_.isOutdated(each); });
    }
    return outdated;
  }

  /// Whether an edit has caused an error of which only a fresh parse can tell if, and where, it holds.
  bool hasDoubtfulError(bool isComplete) {
    if (compilation_->sema().getDiagnostics().hasFatalErrorOccurred()) return true;
    const std::vector<LoggedError>& errors = compilation_->log().errors();
    const auto isUnused = [&](const LoggedError& logged) {
      return logged.cause == ErrorCause::DeferredInstantiation && !isLive(logged.function);
    };
    return llvm::any_of(errors, [&](const LoggedError& logged) {
      if (logged.cause == ErrorCause::RememberedWork || logged.error.kind == CompilerErrorKind::ConflictingExtern)
        return true;
      // Faulty code can instantiate a function without showing as a use of it.
      return isComplete && isUnused(logged) && (!logged.isConfirmed || !llvm::all_of(errors, isUnused));
    });
  }

  [[nodiscard]] std::size_t allocatedBytes() const {
    return compilation_->context().getAllocator().getBytesAllocated() +
           compilation_->sources().getNextLocalOffset() * std::size_t{2};
  }

  std::unique_ptr<Compilation> compilation_;
  Collector collector_;
  BodyEditor editor_;
  TreePlaces places_;
  TreeFlows flows_;
  std::unique_ptr<Names> names_;
  std::unique_ptr<Syntax> syntax_;
  std::optional<Reach> reach_;
  Plan betterPlan_;
  /// The functions that have been instantiated again around their excused errors.
  llvm::DenseSet<const FunctionDecl*> contained_;
  llvm::DenseMap<FunctionId, Boundaries> boundariesOfCallees_;
  bool isComplete_ = false;
  bool isEdited_ = false;
  /// A completion has left something behind that a fresh parse would not have.
  bool isSpent_ = false;
  std::size_t firstBytes_ = 0;
};

llvm::Expected<std::unique_ptr<LiveUnit>> wrap(llvm::Expected<std::unique_ptr<Compilation>> compilation) {
  if (!compilation) return compilation.takeError();
  return std::make_unique<ClangUnit>(std::move(*compilation));
}

}  // namespace

llvm::Expected<std::unique_ptr<LiveUnit>> LiveUnit::parse(const Job& job, const Texts& texts, const Plan& plan) {
  return wrap(Compilation::parseUnit(job, texts, plan != nullptr ? *plan : ParsePlan()));
}

llvm::Expected<std::unique_ptr<LiveUnit>> LiveUnit::parsePrefix(const Job& job, const std::string& prefix,
                                                                const Plan& plan) {
  const auto [text, repairs] = partsOfPrefix(prefix);
  return wrap(Compilation::parsePrefix(job, text.str(),
                                       plan != nullptr ? *plan : ParsePlan{.repairs = RepairSet::decode(repairs)}));
}

bool LiveUnit::isPrecompiled(const Job& job, StringRef prefix) {
  // The cached one may lack the repairs.
  return partsOfPrefix(prefix).second.empty() && PrefixCache(job).find(prefix).has_value();
}

bool LiveUnit::startsWithPrefix(const std::string& unitText, StringRef prefix) {
  return llvm::any_of(prefixesOf(unitText),
                      [&](const Prefix& each) { return each.text == partsOfPrefix(prefix).first; });
}

}  // namespace cudals
