#pragma once

#include <vector>

#include <clang/Basic/Diagnostic.h>
#include <clang/Sema/Sema.h>

#include "analysis/facts/program.h"
#include "analysis/frontend/errors/failed_call.h"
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
  /// nvcc accepts the code. Neither this error counts, nor anything else that is found in its function.
  bool isMisreading = false;
  /// An earlier check has seen something use that function.
  bool isConfirmed = false;
  /// Until it is settled.
  std::optional<FailedCall> failedCall;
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

  [[nodiscard]] unsigned leniencies() const { return leniencies_; }
  /// The redeclarations that Clang has refused for a missing or added `constexpr`.
  [[nodiscard]] llvm::ArrayRef<const clang::FunctionDecl*> refusedRedeclarations() const { return refused_; }

  /// Takes back Clang's rejection of functions for errors that nvcc does not have, before anything calls them.
  void restoreValidity();
  /// Takes back the errors of calls that nvcc resolves. Clang must not be at work.
  void settleFailedCalls();

 private:
  void addNote(const clang::Diagnostic& note);
  void findCause(LoggedError& logged) const;
  /// Clang takes back a function whose type it has failed to deduce, and then misses it at each call.
  [[nodiscard]] bool namesMisreadFunction(const CompilerError& error) const;

  const Job& job_;
  clang::Sema* sema_ = nullptr;
  clang::Parser* parser_ = nullptr;
  BraceGuard braceGuard_;
  std::vector<LoggedError> errors_;
  std::vector<const clang::FunctionDecl*> refused_;
  std::vector<clang::FunctionDecl*> wronglyInvalid_;
  unsigned leniencies_ = 0;
  bool preprocessing_ = true;
  bool takesNotes_ = false;
};

/// Whether Clang waits with instantiating the function's body, so that nothing else depends on that body.
bool hasDeferredBody(const clang::FunctionDecl& function);

}  // namespace cudals
