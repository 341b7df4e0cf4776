#include "analysis/frontend/live_unit.h"

#include <set>

#include <clang/Lex/HeaderSearch.h>

#include "analysis/files.h"
#include "analysis/frontend/annotations.h"
#include "analysis/frontend/body_editor.h"
#include "analysis/frontend/collector.h"
#include "analysis/frontend/compilation.h"
#include "analysis/frontend/tree_inspector.h"

namespace cudals {

using namespace clang;

namespace {

/// Replaced bodies are never freed. When they add up to this, a fresh parse gives the memory back.
constexpr std::size_t mostGrowthBytes = std::size_t{128} << 20U;

const FunctionDecl& outermostOf(const FunctionDecl& function) {
  const FunctionDecl* outer = &function;
  while (const FunctionDecl* around = enclosingFunction(*outer)) outer = around;
  return *outer;
}

class ClangUnit final : public LiveUnit {
 public:
  explicit ClangUnit(std::unique_ptr<Compilation> compilation)
      : compilation_(std::move(compilation)),
        collector_(*compilation_),
        editor_(*compilation_, collector_),
        inspector_(makeInspector(*compilation_, collector_)) {}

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
      const std::vector<const FunctionDecl*> outdated = liveOutdated();
      if (!outdated.empty()) instantiateAgain(*outdated.front());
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

  [[nodiscard]] std::optional<std::vector<std::string>> macroParameters(StringRef name) const override {
    const Preprocessor& preprocessor = compilation_->preprocessor();
    const MacroDirective* history = preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(name));
    const MacroInfo* macro = history != nullptr ? history->getMacroInfo() : nullptr;
    if (macro == nullptr || !macro->isFunctionLike()) return std::nullopt;
    std::vector<std::string> parameters;
    for (const IdentifierInfo* each : macro->params()) parameters.push_back(each->getName().str());
    if (macro->isVariadic()) parameters.back() = macro->isGNUVarargs() ? parameters.back() + "..." : "...";
    return parameters;
  }

  [[nodiscard]] bool doubtsDelayedTemplates() const override {
    return compilation_->hasDelayedTemplates() &&
           llvm::any_of(compilation_->log().errors(), [&](const LoggedError& logged) {
             return (logged.function != nullptr || !logged.instantiating.empty()) &&
                    !inspector_->isInUserCode(logged.error.spot);
           });
  }

  bool isComplete() override {
    return isComplete_ || (!compilation_->hasPendingInstantiations() && liveOutdated().empty());
  }

  Progress complete(llvm::function_ref<bool()> interrupt) override {
    if (isSpent_ && !isComplete_) return Progress::NeedsFreshParse;
    while (!isComplete()) {
      for (const FunctionDecl* function : liveOutdated()) {
        if (interrupt()) return Progress::Interrupted;
        instantiateAgain(*function);
      }
      if (interrupt()) return Progress::Interrupted;
      compilation_->instantiatePending();
      factsChanged();
    }
    if (std::exchange(isComplete_, true)) return Progress::Complete;
    if ((isEdited_ && hasDoubtfulError(/*isComplete=*/true)) || doubtsDelayedTemplates())
      return Progress::NeedsFreshParse;
    if (compilation_->hasDelayedTemplates()) collector_.describeVariablesAgain();
    for (LoggedError& logged : compilation_->log().errors()) {
      if (logged.cause != ErrorCause::DeferredInstantiation || std::exchange(logged.isConfirmed, true)) continue;
      // The call graph does not show what uses it, so it could not show when nothing does.
      if (!isLive(logged.function)) logged.cause = ErrorCause::RememberedWork;
    }
    if (!isEdited_) firstBytes_ = allocatedBytes();
    return Progress::Complete;
  }

  const Reach& reach() override {
    if (!reach_) reach_.emplace(collector_.program(), [&](FunctionId id) { collector_.collect(id); });
    return *reach_;
  }

  const Program& program() override {
    Program& program = collector_.program();
    program.errors.clear();
    program.misread.clear();
    program.leniencies = compilation_->log().leniencies();
    for (const LoggedError& logged : compilation_->log().errors()) {
      if (logged.isMisreading && logged.function != nullptr)
        program.misread.push_back(collector_.idOf(outermostOf(*logged.function)));
    }
    const auto isMisread = [&](const FunctionDecl* function) {
      return function != nullptr && !program.misread.empty() &&
             program.isMisread(collector_.idOf(outermostOf(*function)));
    };
    for (const LoggedError& logged : compilation_->log().errors()) {
      if (logged.isMisreading || isMisread(logged.function) || llvm::any_of(logged.instantiating, isMisread)) continue;
      const bool isUsed = logged.function != nullptr && isLive(logged.function);
      if (logged.cause == ErrorCause::DeferredInstantiation && !isUsed) continue;
      CompilerError& error = program.errors.emplace_back(logged.error);
      const FunctionDecl* outermost = logged.function != nullptr ? &outermostOf(*logged.function) : nullptr;
      if (outermost != nullptr && isLive(outermost)) error.function = error.outermost = collector_.idOf(*outermost);
      if (isUsed) error.function = collector_.idOf(*logged.function);
      if (logged.cause == ErrorCause::RememberedWork)
        llvm::append_range(error.instantiations, logged.outerInstantiations);
    }
    return program;
  }

  Inspector& inspector() override { return *inspector_; }

  [[nodiscard]] std::vector<std::string> inputs() const override { return filesRead(/*ofLibraries=*/false); }
  [[nodiscard]] std::vector<std::string> libraryInputs() const override {
    std::vector<std::string> paths = filesRead(/*ofLibraries=*/true);
    llvm::append_range(paths, compilation_->absentFiles());
    return paths;
  }

  [[nodiscard]] std::vector<std::string> wantedPrefixes() const override {
    const Job& job = compilation_->job();
    SourceMap& map = compilation_->map();
    // Without a toolkit, missing headers are passed over, and nothing would notice when they appear.
    if (job.cacheFolder.empty() || !job.settings.toolkit.found() ||
        compilation_->sema().getDiagnostics().hasFatalErrorOccurred())
      return {};
    // An open header has to stay editable.
    std::uint32_t limit = map.unit().text->size();
    for (const auto& [path, file] : map.files()) {
      if (!file.isOpen || &file == &map.unit()) continue;
      Spot spot = spotOf(compilation_->sources().getLocForStartOfFile(file.id));
      std::optional<Range> include;
      for (; spot.isValid() && (!include || include->file != job.settings.unit); spot = inspector_->includeOf(spot)) {
        include = inspector_->locate(spot);
      }
      if (!include || include->file != job.settings.unit) return {};
      limit = std::min(limit, include->begin);
    }
    std::vector<Prefix> prefixes = prefixesOf(*map.unit().text);
    std::erase_if(prefixes, [&](const Prefix& prefix) { return prefix.end > limit || prefix.text.empty(); });
    std::vector<std::string> wanted;
    for (const Prefix& prefix : llvm::reverse(prefixes)) {
      if (map.prefix() && map.prefix()->text == prefix.text) return wanted;
      const std::optional<CachedPrefix> cached = PrefixCache(job).find(prefix.text);
      if (!cached) wanted.push_back(prefix.text);
      // A shorter prefix serves only while a longer one has faults.
      if (!cached || !cached->precompiledFile.empty()) break;
    }

    return wanted;
  }

  void storePrefix(const std::string& prefix, const std::vector<Finding>& findings) override {
    std::vector<PrefixInput> inputs;
    for (const auto& [path, file] : compilation_->map().files()) {
      if (file.readings != 0 && !file.stamp.empty() && &file != &compilation_->map().unit())
        inputs.push_back({path, file.isUsers ? digestOf(compilation_->map().textOf(file)) : file.stamp, file.isUsers});
    }
    for (const std::string& path : compilation_->absentFiles()) inputs.push_back({path});
    // Clang's errors are not stored, so none may be there that a unit could have to show.
    const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
    const bool isUsable = llvm::none_of(findings, isError) &&
                          (compilation_->job().settings.ruleLevels.empty() || compilation_->log().errors().empty()) &&
                          llvm::all_of(compilation_->log().errors(), [](const LoggedError& logged) {
                            return logged.cause == ErrorCause::Parsing && !logged.isMisreading;
                          });
    PrefixCache(compilation_->job())
        .store(prefix, isUsable ? compilation_->precompiled(worthKeeping(findings)) : "", inputs);
  }

 private:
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

  void instantiateAgain(const FunctionDecl& function) {
    editor_.instantiateAgain(function);
    factsChanged();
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

  /// A unit loads from its prefix only what it uses, and these: what is emitted anyway, and what may have findings.
  std::vector<const DeclaratorDecl*> worthKeeping(const std::vector<Finding>& findings) {
    std::set<std::string> faulty;
    for (const Finding& finding : findings) {
      faulty.insert(finding.range.file);
      for (const Note& note : finding.notes) faulty.insert(note.range.file);
    }
    const Program& program = collector_.program();
    llvm::SetVector<const DeclaratorDecl*, std::vector<const DeclaratorDecl*>> kept;
    for (const FunctionId id : program.declared) {
      const Function& function = program.functions[id];
      const std::optional<Range> place = faulty.empty() ? std::nullopt : inspector_->locate(function.spot);
      const bool usesSomething = !function.calls.empty() || !function.isInitializer;
      if ((function.isAlwaysEmitted && usesSomething) || (place && faulty.contains(place->file)))
        kept.insert(&collector_.declarationOf(id));
    }
    for (const VariableId id : program.globals) kept.insert(&collector_.variableOf(id));
    return kept.takeVector();
  }

  std::unique_ptr<Compilation> compilation_;
  Collector collector_;
  BodyEditor editor_;
  std::unique_ptr<Inspector> inspector_;
  std::optional<Reach> reach_;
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

llvm::Expected<std::unique_ptr<LiveUnit>> LiveUnit::parse(const Job& job, const Texts& texts, bool delaysTemplates) {
  return wrap(Compilation::parseUnit(job, texts, delaysTemplates));
}

llvm::Expected<std::unique_ptr<LiveUnit>> LiveUnit::parsePrefix(const Job& job, const std::string& prefix) {
  return wrap(Compilation::parsePrefix(job, prefix));
}

}  // namespace cudals
