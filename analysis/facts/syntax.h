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

/// Answers from the syntax tree what only a few messages and fixes need, and is too costly to record for all code.
class Syntax {
 public:
  virtual ~Syntax() = default;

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
};

}  // namespace cudals
