#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/facts/program.h"
#include "analysis/model/finding.h"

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
  /// The standard library or the toolkit declares it.
  bool isLibrarys = false;
};

/// A call by name, whether it compiles or not.
struct CallShape {
  /// The name with its qualifier.
  Spot callee;
  std::vector<Argument> arguments;
  /// Absent if the call does not compile.
  std::optional<ValueType> result;
  /// The overloads of a standard function compute the same thing, which those of other functions need not.
  bool isToStandard = false;
  /// Another instantiation of the template around the call may pass other types.
  bool isDependent = false;
  /// The declared types of all that the arguments name, as they are written.
  std::vector<std::string> namedTypes;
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

/// How a function is written, and who can name it.
struct FunctionForm {
  /// The text from the name to the end of the body. Absent if this unit has no body, or a macro writes it.
  std::optional<Range> definition;
  /// The name of a member's class.
  std::string owner;
  /// Each unit that calls the function has to hold its definition.
  bool isInline = false;
  /// Any other unit can declare the function for itself, and call it.
  bool isExported = false;
  bool isExternC = false;
  /// Code can call the function without naming it, as it does an operator or a constructor.
  bool isCalledUnnamed = false;
  bool isTemplated = false;
  /// The body holds code that only nvcc accepts, which the host compiler may reject.
  bool needsLeniency = false;
  /// The names of the parameters and locals that are numbers, or pointers to numbers.
  std::vector<std::string> scalars;
  /// The names in all declarations of the function and its overloads.
  std::vector<Spot> namesakes;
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
  /// One for each overload. Empty if any of them cannot be declared above the use.
  std::vector<Prototype> prototypes;
  /// The names in all declarations of the overloads.
  std::vector<Spot> namesakes;
};

/// Answers from the syntax tree what only a few messages and fixes need, and is too costly to record for all code.
class Syntax {
 public:
  virtual ~Syntax() = default;

  /// The empty range behind the body of a function that is defined outside any class.
  [[nodiscard]] virtual std::optional<Range> endOfDefinition(FunctionId id) const = 0;
  [[nodiscard]] virtual std::vector<Declaration> functionDeclarations(FunctionId id) const = 0;
  [[nodiscard]] virtual std::vector<Declaration> variableDeclarations(VariableId id) const = 0;
  [[nodiscard]] virtual FunctionForm formOf(FunctionId id) const = 0;
  /// The unit and the user's headers that this pass has read.
  [[nodiscard]] virtual std::vector<std::string> usersFiles() const = 0;
  /// The tokens of the macro that is in force at a place. Nothing if the name is no macro there.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> macroAt(llvm::StringRef name, Spot place) const = 0;
  /// Whether the user's code gives a global name a meaning, as a macro or by a declaration.
  [[nodiscard]] virtual bool isUsersGlobal(llvm::StringRef name) const = 0;
  /// Whether an unqualified name may mean something else in a function than it does in the global namespace.
  [[nodiscard]] virtual bool hidesGlobal(llvm::StringRef name, FunctionId user) const = 0;
  /// The variable at namespace scope that is declared at `name`, if its initialiser is a constant.
  [[nodiscard]] virtual std::optional<Declaration> couldBeConstexpr(Spot name) const = 0;
  [[nodiscard]] virtual std::optional<CallShape> callAt(FunctionId caller, Spot spot) const = 0;
  [[nodiscard]] virtual std::optional<LaterFunction> laterFunction(llvm::StringRef name, FunctionId user) const = 0;
  /// The declared names that the function could have meant by `name`, likeliest first.
  [[nodiscard]] virtual std::vector<std::string> similarNames(llvm::StringRef name, FunctionId user) const = 0;
};

}  // namespace cudals
