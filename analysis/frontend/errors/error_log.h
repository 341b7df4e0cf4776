#pragma once

#include <set>
#include <vector>

#include <clang/Basic/Diagnostic.h>
#include <clang/Sema/Sema.h>

#include "analysis/facts/program.h"
#include "analysis/frontend/errors/failed_call.h"
#include "analysis/frontend/errors/leniency.h"
#include "analysis/frontend/internals/brace_guard.h"
#include "analysis/project/settings.h"

namespace cudals {

/// What Clang was doing when it found an error, which decides how long the error holds.
enum class ErrorCause : std::uint8_t {
  Preprocessing,
  /// It holds until the text that it points at is parsed again.
  Parsing,
  /// In the body of a function that is instantiated at the end of the unit. It holds while something uses that
  /// function.
  DeferredInstantiation,
  /// In something that Clang does once and remembers, such as instantiating a class. Only a fresh parse repeats it.
  RememberedWork,
};

struct LoggedError {
  CompilerError error;
  ErrorCause cause = ErrorCause::Parsing;
  /// The function being parsed or instantiated.
  const clang::FunctionDecl* function = nullptr;
  /// How that function came to be instantiated, as Clang tells it.
  std::vector<SpotNote> outerInstantiations;
  /// All functions that were being instantiated.
  llvm::SmallVector<const clang::FunctionDecl*, 2> instantiating;
  /// Its place, and those that asked for the instantiations which it lies in, as far out as `function`.
  llvm::SmallVector<clang::SourceLocation, 2> trail;
  /// Set where nvcc accepts the code. The error then only tells where Clang has lost some.
  std::optional<Recovery> excuse;
  /// The repair that it asks for, and the number of an earlier one that has caused it. `takeRepairs` clears those it
  /// takes.
  Repair repair;
  std::optional<unsigned> causedByRepair;
  /// An earlier check has seen something use `function`.
  bool isConfirmed = false;
  bool liesInInstantiation = false;
  bool namesIncompleteType = false;
  /// It says that an expression is not constant, and no note gives a reason.
  bool isUnexplainedConstant = false;
  /// The call that has failed, until `settle` has judged it.
  std::optional<FailedCall> failedCall;

  /// Whether its repair can be made for just the instantiation that it lies in.
  [[nodiscard]] bool isRepairableInTree() const {
    return cause == ErrorCause::DeferredInstantiation && !repair.empty() && !repair.front().helper.empty();
  }
};

/// Receives Clang's diagnostics, and keeps those that nvcc would give too.
class ErrorLog : public clang::DiagnosticConsumer {
 public:
  explicit ErrorLog(const Job& job) : job_(job) {}

  /// Turns on the few of Clang's warnings that stand for a verdict of nvcc's.
  void attach(clang::Parser& parser);
  void setPreprocessing(bool preprocessing) { preprocessing_ = preprocessing; }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  [[nodiscard]] std::vector<LoggedError>& errors() { return errors_; }

  /// The places of the errors that have been excused since the last call. Another pass may not excuse them.
  std::vector<clang::SourceLocation> takeExcusedPlaces() { return std::exchange(excusedPlaces_, {}); }
  [[nodiscard]] const std::set<const Leniency*>& usedLeniencies() const { return usedLeniencies_; }
  /// The redeclarations that Clang has refused for a missing or added `constexpr`.
  [[nodiscard]] llvm::ArrayRef<const clang::FunctionDecl*> refusedRedeclarations() const { return refused_; }

  /// Takes back Clang's rejection of functions for errors that nvcc does not have, before anything calls them.
  void restoreValidity();
  /// Excuses the calls that nvcc resolves, and the errors that follow from excused ones. Clang must not be at work.
  void settle();

  struct RepairRequests {
    std::vector<Repair> wanted;
    /// The numbers of the repairs that have caused errors.
    std::vector<unsigned> faulty;
  };
  /// What the errors since the last call ask for.
  RepairRequests takeRepairs();

 private:
  void addNote(const clang::Diagnostic& note);
  void findCause(LoggedError& logged) const;
  [[nodiscard]] Evidence evidenceOf(const clang::Diagnostic& diagnostic) const;
  /// Returns whether the error is to be kept.
  bool applyLeniencies(const clang::Diagnostic& diagnostic, LoggedError& logged);
  void use(const Excuse& excuse);

  const Job& job_;
  clang::Sema* sema_ = nullptr;
  clang::Parser* parser_ = nullptr;
  BraceGuard braceGuard_;
  std::vector<LoggedError> errors_;
  std::vector<const clang::FunctionDecl*> refused_;
  std::vector<clang::FunctionDecl*> wronglyInvalid_;
  std::vector<clang::SourceLocation> excusedPlaces_;
  std::set<const Leniency*> usedLeniencies_;
  /// The error whose notes are coming.
  struct {
    unsigned id = 0;
    clang::SourceLocation place;
    llvm::SmallVector<clang::SourceRange, 2> ranges;
    const clang::NamedDecl* subject = nullptr;
  } last_;
  bool isSettled_ = true;
  bool preprocessing_ = true;
  bool takesNotes_ = false;
};

/// Whether Clang waits with instantiating the function's body, so that nothing else depends on that body.
bool hasDeferredBody(const clang::FunctionDecl& function);

}  // namespace cudals
