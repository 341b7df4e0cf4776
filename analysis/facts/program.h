// The facts of one pass over one unit: what the rules know of the code. They hold no Clang type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/linkage.h"

namespace cudals {

/// A stretch of source. Only `Places` can place it, so facts stay valid when edits move the text around.
struct Spot {
  std::uint32_t firstToken = 0;
  std::uint32_t lastToken = 0;

  [[nodiscard]] bool isValid() const { return firstToken != 0; }
  bool operator==(const Spot&) const = default;
};

using FunctionId = std::uint32_t;
using VariableId = std::uint32_t;

enum class Space : std::uint8_t {
  Host,
  Device,
  HostDevice,
  Kernel,
  /// An implicit or defaulted member, which runs wherever its callers do.
  Inferred,
};

inline bool runsOnDevice(Space space) { return space != Space::Host; }
inline bool runsOnHost(Space space) { return space != Space::Device && space != Space::Kernel; }

enum class SpaceReason : std::uint8_t { Written, Default, Merged, Inferred, Lambda, Builtin };

enum class Memory : std::uint8_t { Host, Global, Constant, Shared, Managed, Builtin };

/// The conditions under which a piece of a body is reached.
struct Circumstances {
  /// Evaluated by the compiler, so that nothing is emitted for it.
  bool constant : 1 = false;
  /// Behind a `return`, or under a constant condition that may rule it out.
  bool dead : 1 = false;
  /// Under an `if` that is decided as the program runs.
  bool conditional : 1 = false;
  /// Written in a default argument or default member initialiser, and run here.
  bool borrowed : 1 = false;
  /// A call of a constructor, or of a range's `begin` or `end`, that nvcc's host pass does not check.
  bool implied : 1 = false;
};

enum class CallKind : std::uint8_t {
  Written,
  Operator,
  Conversion,
  Construction,
  Destruction,
  Launch,
  Address,
  /// No call: the function is in the virtual table of an object that is built here.
  VirtualTable,
  /// No call: the function is a lambda, or a member of a class, that is defined here.
  Definition,
};

struct Call {
  FunctionId callee = 0;
  Spot spot;
  CallKind kind = CallKind::Written;
  Circumstances when;
  bool isVirtual = false;

  [[nodiscard]] bool runsCallee() const { return kind < CallKind::Launch; }
  /// The compiled code refers to this very function.
  [[nodiscard]] bool isCompiledIn() const { return !when.dead && !when.constant && !isVirtual; }
  [[nodiscard]] bool isRun() const { return runsCallee() && isCompiledIn(); }
};

enum class Access : std::uint8_t { Read, Write, Address };

/// A use of a variable that has static storage.
struct VariableUse {
  VariableId variable = 0;
  Spot spot;
  Access access = Access::Read;
  Circumstances when;
  /// An element or member is used, and not the whole.
  bool isPart = false;
  /// The compiler puts the value in place of the use.
  bool isFolded = false;
};

/// Something in the source that nvcc restricts.
enum class ConstructKind : std::uint8_t {
  Throw,
  Try,
  DynamicCast,
  Typeid,
  LabelAddress,
  VariableLengthArray,
  LongDouble,
  QuadFloat,
  HostVector,
  HostBuiltin,
  AddressOfIndex,
  LaunchWithoutStream,

  KernelReturnsValue,
  KernelDeducesReturn,
  KernelIsMember,
  KernelIsFriendDefinition,
  KernelIsOperator,
  KernelIsMain,
  KernelIsConstexpr,
  KernelIsInline,
  KernelIsVariadic,
  KernelHasExceptionSpecification,
  KernelHasOtherSpace,
  KernelPackIsNotLast,
  KernelTakesRvalueReference,
  KernelTakesInitializerList,
  KernelTakesVaList,
  KernelArgumentIsHostLambda,
  KernelArgumentIsLocal,
  KernelArgumentIsPrivate,
  KernelArgumentIsUnnamed,
  GridConstant,
  GridConstantIsMutable,
  GridConstantIsReference,
  GridConstantOutsideKernel,
  GridConstantDiffers,
  LaunchBoundsOutsideKernel,
  LaunchBoundsWithRegisterLimit,
  ClusterDimensions,

  AnnotatedLambda,
  LambdaInConstructor,
  LambdaInPrivateMember,
  LambdaInPrivateClass,
  LambdaInLocalClass,
  LambdaInDeducedFunction,
  LambdaInGenericLambda,
  LambdaInExtendedLambda,
  LambdaOutsideFunction,
  LambdaInTemplateOfHiddenType,
  LambdaIsGeneric,
  LambdaTakesHiddenType,
  LambdaCapturesByReference,
  LambdaCapturesThis,
  LambdaCapturesPack,
  LambdaCapturesInIfConstexpr,
  LambdaCapturesHiddenType,
  LambdaHasInitCapture,
  LambdaCapturesInitializerList,

  AnnotationOnDefaulted,
  AnnotationIgnored,

  SpecializationInClass,
  StaticAssertFalse,
  /// Code that Clang has kept only in part, because of an error in it or in what it uses.
  Unread,
};

struct Construct {
  ConstructKind kind = ConstructKind::Throw;
  Spot spot;
  /// The name that a message about it needs, if any.
  std::string name;
  /// A second place that a fix needs, if any.
  Spot related;
  /// The lambda that it is about, if any.
  std::optional<FunctionId> lambda;
};

struct AsmOperand {
  std::string constraint;
  Spot spot;
  std::string type;
  std::uint64_t bytes = 0;
  bool isScalar = true;
  bool isFloating = false;
  bool isConstant = false;
};

struct AsmStatement {
  Spot spot;
  std::string code;
  /// Those whose type is known.
  std::vector<AsmOperand> operands;
  std::size_t operandCount = 0;
  Circumstances when;
};

/// The execution space specifiers written on one declaration.
struct Specifiers {
  bool host = false;
  bool device = false;
  bool global = false;

  [[nodiscard]] bool any() const { return host || device || global; }
  bool operator==(const Specifiers&) const = default;
};

struct Redeclaration {
  Spot spot;
  Specifiers written;
  bool inUserCode = false;
};

struct KernelLimits {
  std::uint64_t parameterBytes = 0;
  /// The arguments of `__launch_bounds__`.
  std::vector<std::int64_t> launchBounds;
  Spot launchBoundsSpot;
};

/// What is recorded only for an examined function, or a kernel.
struct FunctionDetails {
  std::vector<Construct> constructs;
  std::vector<VariableUse> variableUses;
  /// The locals that have static storage or name a memory space.
  std::vector<VariableId> variables;
  std::vector<AsmStatement> asmStatements;
  /// In source order, when there are several.
  std::vector<Redeclaration> redeclarations;
  std::vector<FunctionId> overridden;
  KernelLimits limits;
};

struct Function {
  Spot spot;
  Space space = Space::Host;
  SpaceReason reason = SpaceReason::Default;
  bool inUserCode : 1 = false;
  /// It is the user's, or of a library other than the toolkit and the standard one, so the rules judge its body.
  bool isExamined : 1 = false;
  bool isDefined : 1 = false;
  bool isConstexpr : 1 = false;
  /// A template as it is written.
  bool isPattern : 1 = false;
  bool isInstantiation : 1 = false;
  bool isLambda : 1 = false;
  bool isVirtual : 1 = false;
  bool isMain : 1 = false;
  /// It is not defined, although no other unit could define it.
  bool lacksOwnDefinition : 1 = false;
  bool isDeprecated : 1 = false;
  /// All threads of a block have to call it.
  bool isBarrier : 1 = false;
  /// One of the runtime's functions that allocate or copy, or an algorithm that is told where to run.
  bool managesMemory : 1 = false;
  /// It may let a kernel have more shared memory.
  bool setsAttributes : 1 = false;
  /// A free function that returns nothing.
  bool couldBeKernel : 1 = false;
  /// Stands for the initialiser of a variable at namespace scope.
  bool isInitializer : 1 = false;
  /// Compiled whether or not anything uses it.
  bool isAlwaysEmitted : 1 = false;
  /// Under `#pragma nv_exec_check_disable`.
  bool isUnchecked : 1 = false;
  /// It is a library's, and its body has been put aside until something needs it.
  bool isPutAside : 1 = false;
  /// It is an instantiation, and Clang has given up its body because of an error.
  bool isLost : 1 = false;
  /// The body's facts are missing or out of date.
  bool needsCollecting : 1 = true;
  /// Set for a definition that may matter to other units. Whether a weak one is used, the call graph tells.
  std::optional<Binding> binding;
  /// The pattern of an instantiation.
  std::optional<FunctionId> pattern;
  std::vector<Call> calls;
  FunctionDetails details;
};

enum class Storage : std::uint8_t { Namespace, StaticMember, StaticLocal, ExternLocal, Automatic };

enum class Initialization : std::uint8_t { None, Constant, Dynamic };

struct Variable {
  Spot spot;
  Memory memory = Memory::Host;
  Storage storage = Storage::Namespace;
  /// Dynamic also where destroying it runs code.
  Initialization initialization = Initialization::None;
  bool inUserCode : 1 = false;
  bool isPattern : 1 = false;
  bool hasWrittenInitializer : 1 = false;
  bool hasConflictingMemory : 1 = false;
  bool isDefined : 1 = false;
  bool isConst : 1 = false;
  bool isConstexpr : 1 = false;
  bool isReference : 1 = false;
  bool isScalar : 1 = false;
  bool isEmptyClass : 1 = false;
  bool isThreadLocal : 1 = false;
  bool isStructuredBinding : 1 = false;
  bool isInline : 1 = false;
  bool isExternallyVisible : 1 = false;
  /// A static local of a function that runs on the device, where it lives too.
  bool isInDeviceFunction : 1 = false;
  std::uint64_t bytes = 0;
};

enum class CompilerErrorKind : std::uint8_t {
  Other,
  MissingInclude,
  UndeclaredName,
  NoMember,
  IncompleteType,
  NoMatchingCall,
  AmbiguousCall,
  AmbiguousOperator,
  NoOperator,
  Redefinition,
  ConflictingExtern,
  ErrorDirective,

  AttributeNeedsConstant,
  IgnoredAnnotation,
  /// `<<<` stands in plain C++.
  LaunchBrackets,
};

struct SpotNote {
  Spot spot;
  std::string message;
};

struct Suggestion {
  Spot spot;
  /// Otherwise the text goes before the spot.
  bool replaces = false;
  std::string text;
};

/// A fault in the code as plain C++.
struct CompilerError {
  CompilerErrorKind kind = CompilerErrorKind::Other;
  Spot spot;
  std::string message;
  /// The name that it is about, or the missing file.
  std::string name;
  /// The class or namespace that lacks the member, the incomplete type, or the operands' types.
  std::vector<std::string> types;
  std::vector<Spot> operands;
  std::vector<SpotNote> notes;
  /// From the innermost template outwards, as far as the call graph does not tell.
  std::vector<SpotNote> instantiations;
  std::vector<Suggestion> suggestions;
  /// The function that it lies in, or whose instantiation caused it.
  std::optional<FunctionId> function;
  /// Where that is a lambda or lies in a local class, the function around it all.
  std::optional<FunctionId> outermost;
  /// The undeclared name has template arguments.
  bool namesTemplate = false;
  /// In a template, nvcc finds it only on instantiation.
  bool waitsForInstantiation = false;
  /// Set where nvcc only warns.
  std::optional<unsigned> warningNumber;
  /// Such a warning is shown only where the build makes an error of it.
  bool onlyIfPromoted = false;
};

struct UnreadCode {
  Spot spot;
  std::optional<FunctionId> function;
  /// As in "this statement is not checked, as ...".
  std::string message;
  std::vector<SpotNote> instantiations;
};

struct Program {
  /// Deques, so that references stay valid while facts are added.
  std::deque<Function> functions;
  std::deque<Variable> variables;
  /// The user's functions outside other functions, and explicit instantiations. All others are found through calls.
  std::vector<FunctionId> declared;
  /// The user's variables outside functions that name a memory space.
  std::vector<VariableId> globals;
  /// Those that belong to no function.
  std::vector<Construct> constructs;
  std::vector<CompilerError> errors;
  /// The code that nvcc accepts and Clang cannot read, so that no rule has seen all of it.
  std::vector<UnreadCode> unread;
};

}  // namespace cudals
