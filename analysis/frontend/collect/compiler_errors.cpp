#include "analysis/frontend/collect/compiler_errors.h"

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

class ErrorCollector {
 public:
  ErrorCollector(Compilation& compilation, Collector& collector, const Reach& reach)
      : compilation_(compilation), collector_(collector), program_(collector.program()), reach_(reach) {}

  void add(const LoggedError& logged) {
    const bool isUsed = logged.function != nullptr && isLive(*logged.function);
    if (logged.cause == ErrorCause::DeferredInstantiation && !isUsed) return;
    if (logged.function != nullptr && isLeftToDevicePass(*logged.function)) return;
    CompilerError error = logged.error;
    const FunctionDecl* outermost = logged.function != nullptr ? &outermostFunction(*logged.function) : nullptr;
    if (outermost != nullptr && isLive(*outermost)) error.function = error.outermost = collector_.idOf(*outermost);
    if (isUsed) error.function = collector_.idOf(*logged.function);
    if (logged.cause == ErrorCause::RememberedWork)
      llvm::append_range(error.instantiations, logged.outerInstantiations);
    if (!logged.excuse) {
      program_.errors.push_back(std::move(error));
    } else if (logged.excuse == Recovery::Mend && !isUnusedLibraryCode(logged, isUsed)) {
      addUnread({error.spot, error.function,
                 compose("this statement is not checked: nvcc may accept it, but cudals' parser does not ({0})",
                         error.message),
                 error.instantiations});
    }
  }

  /// Clang is silent about code that fails only because of an earlier error. If that error is shown, so is the cause.
  void addSilentLosses() {
    if (llvm::any_of(program_.errors, [](const CompilerError& error) { return !error.warningNumber; })) return;
    for (const FunctionId id : reach_.live()) {
      const Function& function = program_.functions[id];
      const bool hasLoss = function.isLost || llvm::any_of(function.details.constructs, isUnread);
      if (!hasLoss || (collector_.functionOf(id) != nullptr && isLeftToDevicePass(*collector_.functionOf(id))))
        continue;
      if (function.isLost)
        addUnread({function.spot, id, "this function is not checked: cudals' parser cannot instantiate it"});
      for (const Construct& construct : llvm::make_filter_range(function.details.constructs, isUnread))
        addUnread({construct.spot, id, "this statement is not checked: it uses what cudals' parser could not read"});
    }
  }

 private:
  static bool isUnread(const Construct& construct) { return construct.kind == ConstructKind::Unread; }

  bool isLive(const FunctionDecl& function) { return reach_.isLive(collector_.idOf(function)); }

  [[nodiscard]] bool isUnusedLibraryCode(const LoggedError& logged, bool isUsed) const {
    return !isUsed && logged.instantiating.empty() && compilation_.sources().isInSystemHeader(logged.trail.back());
  }

  bool isLeftToDevicePass(const FunctionDecl& function) {
    const Job& job = compilation_.job();
    if (!job.settings.isCuda || job.pass.isDevice() || !function.isTemplateInstantiation() ||
        !hasDeferredBody(function))
      return false;
    if (!readForHost_) readForHost_ = reach_.readForHost();
    return !readForHost_->contains(collector_.idOf(function));
  }

  /// One remark is enough for a line. Other errors of a C++ file are not reported either.
  void addUnread(UnreadCode code) {
    const SourceManager& sources = compilation_.sources();
    const auto [file, offset] = sources.getDecomposedExpansionLoc(firstOf(code.spot));
    if (compilation_.job().settings.isCuda && compilation_.job().settings.toolkit.found() &&
        lines_.insert({file, sources.getLineNumber(file, offset)}).second)
      program_.unread.push_back(std::move(code));
  }

  Compilation& compilation_;
  Collector& collector_;
  Program& program_;
  const Reach& reach_;
  std::optional<llvm::DenseSet<FunctionId>> readForHost_;
  std::set<std::pair<FileID, unsigned>> lines_;
};

}  // namespace

void collectErrors(Compilation& compilation, Collector& collector, const Reach& reach, bool isComplete) {
  collector.program().errors.clear();
  collector.program().unread.clear();
  compilation.log().settle();
  ErrorCollector errors(compilation, collector, reach);
  for (const LoggedError& logged : compilation.log().errors()) errors.add(logged);
  if (isComplete) errors.addSilentLosses();
}

}  // namespace cudals
