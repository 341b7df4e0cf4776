#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/facts/flow.h"
#include "analysis/facts/program.h"
#include "analysis/model/outline.h"
#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals {

struct ValueType {
  enum class Kind : std::uint8_t { Other, Signed, Unsigned, Floating, Half };

  std::string spelling;
  std::string canonical;
  /// For a pointer, `kind` and `bits` describe what it points to.
  bool isPointer = false;
  Kind kind = Kind::Other;
  unsigned bits = 0;

  [[nodiscard]] bool isInteger() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
};

struct Argument {
  Spot spot;
  ValueType type;
  /// The value, if it is a constant that a double holds exactly.
  std::optional<double> value;
};

struct Overload {
  std::string signature;
  Space space = Space::Host;
  ValueType result;
  std::vector<ValueType> parameters;
};

/// A call by name, whether it compiles or not.
struct CallShape {
  /// The name with its qualifier.
  Spot callee;
  std::vector<Argument> arguments;
  /// Absent if the call does not compile.
  std::optional<ValueType> result;
  /// The overloads of a library's function compute the same thing, which the user's need not.
  bool isToLibrary = false;
  /// Only the value of the result is used, even if that is a reference.
  bool isOnlyRead = false;
  /// The functions of that name and number of parameters, templates aside.
  std::vector<Overload> overloads;
};

struct WrittenSpecifier {
  /// As in `__device__`.
  std::string name;
  Spot spot;
};

struct Declaration {
  Spot name;
  /// Where specifiers can be added. Absent where a macro writes the declaration.
  std::optional<Range> specifierPlace;
  std::vector<WrittenSpecifier> specifiers;
  bool saysExtern = false;
};

struct Prototype {
  /// The function's declaration up to its body.
  Range head;
  /// Where a copy of that would serve the use.
  Range place;
  /// Its default arguments with their `=`, which only the first declaration may have.
  std::vector<Range> defaults;
};

/// A function that is defined below a use of its name.
struct LaterFunction {
  Spot name;
  std::optional<Prototype> prototype;
};

/// What the cursor is on.
struct Subject {
  Range range;
  std::string name;
  std::string declaration;
  /// Where in `declaration` the specifiers belong: behind a template's parameters.
  std::size_t specifierOffset = 0;
  std::optional<FunctionId> function;
  std::optional<VariableId> variable;
  /// The function in whose body the cursor is.
  std::optional<FunctionId> within;
  /// False at a declaration, and in an operand of `sizeof` or `decltype`.
  bool isUse = false;
  bool isLocal = false;
  bool isMember = false;
  /// For a pointer, its name's place.
  Spot pointer;
  /// In OpenCL, the address space of the variable, or of what it points to.
  std::string addressSpace;
};

/// Answers from the syntax tree what is too costly to record for everything, and is needed only for a few findings.
class Inspector {
 public:
  virtual ~Inspector() = default;

  /// Where a spot shows in the text: for code from a macro, that is the macro's use.
  [[nodiscard]] virtual std::optional<Range> locate(Spot spot) const = 0;
  /// The very text of a spot. Nothing if an edit to it would not be an edit to just that code.
  [[nodiscard]] virtual std::optional<Range> writtenRange(Spot spot) const = 0;
  [[nodiscard]] virtual bool isInUserCode(Spot spot) const = 0;
  /// In the unit's own file or an open header.
  [[nodiscard]] virtual bool isInOpenFile(Spot spot) const = 0;
  [[nodiscard]] virtual bool isBefore(Spot first, Spot second) const = 0;
  /// The start of the outermost macro that the spot comes from or is an argument of, or else the spot itself.
  [[nodiscard]] virtual Spot expansionOf(Spot spot) const = 0;
  /// The #include that brings in the spot's file.
  [[nodiscard]] virtual Spot includeOf(Spot spot) const = 0;
  [[nodiscard]] virtual llvm::StringRef textOf(const std::string& file) const = 0;
  /// The action that `#pragma nv_diag_*` sets for a warning there.
  [[nodiscard]] virtual std::optional<WarningAction> pragmaAction(Spot spot, unsigned warning) const = 0;

  /// As in `atan2<int, int>` or `Phasor::power`.
  [[nodiscard]] virtual std::string functionName(FunctionId id) const = 0;
  [[nodiscard]] virtual std::string variableName(VariableId id) const = 0;
  /// Null for what the linker does not see by a name of its own, or does not insist on.
  [[nodiscard]] virtual const Symbol* functionSymbol(FunctionId id) = 0;
  [[nodiscard]] virtual const Symbol* variableSymbol(VariableId id) = 0;
  [[nodiscard]] virtual std::vector<TypeLayout> parameterLayouts(FunctionId id) const = 0;
  /// These two hold until the function's body changes.
  virtual const Flow& flowOf(FunctionId id, bool onDevice) = 0;
  virtual const std::vector<DivergentBranch>& divergenceIn(FunctionId id) = 0;
  /// The empty range behind the body of a function that is defined outside any class.
  [[nodiscard]] virtual std::optional<Range> endOfDefinition(FunctionId id) const = 0;
  [[nodiscard]] virtual std::vector<Declaration> functionDeclarations(FunctionId id) const = 0;
  [[nodiscard]] virtual std::vector<Declaration> variableDeclarations(VariableId id) const = 0;
  /// The variable at namespace scope that is declared at `name`, if its initialiser is a constant.
  [[nodiscard]] virtual std::optional<Declaration> couldBeConstexpr(Spot name) const = 0;
  [[nodiscard]] virtual std::optional<CallShape> callAt(FunctionId caller, Spot spot) const = 0;
  [[nodiscard]] virtual std::optional<LaterFunction> laterFunction(llvm::StringRef name, FunctionId user) const = 0;
  /// The declared names that the function could have meant by `name`, likeliest first.
  [[nodiscard]] virtual std::vector<std::string> similarNames(llvm::StringRef name, FunctionId user) const = 0;
  [[nodiscard]] virtual std::optional<Subject> subjectAt(const std::string& file, std::uint32_t offset) = 0;

  /// With an offset, just the name there. Nothing for a file that the unit does not read.
  [[nodiscard]] virtual std::optional<Outline> outlineOf(const std::string& file,
                                                         std::optional<std::uint32_t> offset) = 0;

  [[nodiscard]] bool isWithin(Spot spot, Spot outer) const {
    return outer.isValid() && !isBefore(spot, outer) && !isBefore({outer.lastToken, outer.lastToken}, spot);
  }
  [[nodiscard]] llvm::StringRef textIn(const Range& range) const {
    return textOf(range.file).slice(range.begin, range.end);
  }
};

}  // namespace cudals
