// A leniency is a kind of code that Clang rejects and nvcc accepts. leniency_table.cpp lists them all.
#pragma once

#include <optional>

#include <clang/Sema/Sema.h>

#include "analysis/frontend/errors/repair.h"
#include "analysis/project/settings.h"

namespace cudals {

/// One of Clang's errors, or a note that gives the reason for one, at the moment when Clang reports it.
struct Evidence {
  const clang::Diagnostic& diagnostic;
  clang::Sema& sema;
  const Job& job;
  /// The rest describes the error, also where the diagnostic is a note. The subject is the first declaration it names.
  unsigned errorId = 0;
  clang::SourceLocation errorPlace;
  llvm::ArrayRef<clang::SourceRange> ranges;
  const clang::NamedDecl* subject = nullptr;

  [[nodiscard]] clang::ASTContext& context() const { return sema.getASTContext(); }
  [[nodiscard]] clang::SourceRange range(std::size_t index) const {
    return index < ranges.size() ? ranges[index] : clang::SourceRange();
  }
};

/// Nothing if nvcc rejects this form of the error too. Otherwise its repair, which is empty where none is known or
/// needed.
using Judgement = std::optional<Repair>;

inline Judgement excusedIf(bool applies) { return applies ? Judgement(Repair()) : std::nullopt; }

/// The code in which nvcc is lenient. The host compiler is stricter than nvcc's front end, but sees less.
enum class Where : std::uint8_t {
  Anywhere,
  /// All but the functions that run on the host, in the host's pass.
  OutsideHostFunctions,
  /// The same, and not in declarations either.
  UnseenByHostCompiler,
  DevicePass,
  HostPass,
  /// Anywhere, if the host compiler gets `-fpermissive`.
  Permissive,
};

enum class Recovery : std::uint8_t {
  /// Clang reads on as nvcc does, so the error is just dropped.
  Accept,
  /// nvcc finds the error only when it instantiates the template.
  Postpone,
  /// Clang loses code. The unit is parsed again with the judgement's repair; failing that, the statement is left out,
  /// and reported as not checked.
  Mend,
  /// The same, if `FailedCall` finds that nvcc resolves the call.
  Resolve,
  /// The statement is left out in silence, since only the device's pass has to read it.
  LeaveToDevicePass,
};

/// A program that nvcc accepts. The tests compile it as `declarations` and then a kernel `(T* p)` that holds
/// `statements`, once with `T` an alias of `int` and once with `T` a template's parameter. They plant a fault at each
/// `@`, and at the end of the kernel.
struct Example {
  const char* declarations = "";
  const char* statements = "";
  const char* flags = "";
  /// Where no repair cures it, so that cudals has to say that a statement is not checked.
  enum class Unread : std::uint8_t { Never, InTemplate, Always } unread = Unread::Never;
};

struct Leniency {
  static constexpr unsigned anyError = 0;

  /// Of one of Clang's errors or notes.
  unsigned id = anyError;
  Where where = Where::Anywhere;
  Recovery recovery = Recovery::Accept;
  /// Null if every form of the error is excused.
  Judgement (*judge)(const Evidence&) = nullptr;
  Example example;
};

llvm::ArrayRef<Leniency> allLeniencies();

struct Excuse {
  const Leniency* leniency = nullptr;
  Repair repair;
};

/// The leniencies that apply, in the order of the table.
llvm::SmallVector<Excuse, 1> excusesFor(const Evidence& evidence);

/// The variable outside functions whose initialiser Clang is checking, if any.
const clang::VarDecl* variableBeingInitialized(const clang::Sema& sema);

}  // namespace cudals
