// What one body does with pointers, launch sizes and the threads of a block. It is worked out only when a rule asks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/program.h"

namespace cudals {

/// What a value is sure to be: mostly, where a pointer points.
///
/// A path leads from a value to another: `data.` to a member, `*` through a pointer, and `[]` to some element.
struct Origin {
  enum class Kind : std::uint8_t {
    Unknown,
    /// Null or not initialised, so that only the other ways to a place count.
    Nothing,
    Number,
    /// What lies at `path` in the argument with the index `number`.
    Parameter,
    /// What the function with the id `number` returns.
    Returned,
    /// From an allocator of the user's.
    Custom,
    Stack,
    Global,
    Literal,
    Heap,
    Container,
    HostFunction,
    VirtualTable,
    /// The host's stand-in for a `__device__` or `__constant__` variable.
    Symbol,
    Device,
    Managed,
    Pinned,
  };
  static constexpr std::int64_t thisParameter = -1;

  Kind kind = Kind::Unknown;
  /// For memory, it tells one object from another.
  std::int64_t number = 0;
  std::string path;
  /// The path from the start of the object to where the pointer points.
  std::string member;
  /// The declaration or allocation.
  Spot site;
  /// On some ways here the pointer is null instead.
  bool isOptional = false;

  [[nodiscard]] bool isHostMemory() const { return kind >= Kind::Stack && kind <= Kind::Container; }
  [[nodiscard]] bool isSameObject(const Origin& other) const {
    return kind == other.kind && number == other.number && path == other.path;
  }
  bool operator==(const Origin&) const = default;
};

/// Something that works only with some kinds of pointer.
struct Demand {
  enum class Kind : std::uint8_t {
    /// It is read, written or called through.
    Access,
    /// The same in a kernel that host code launches.
    KernelAccess,
    /// One end of a copy.
    OnDevice,
    OnHost,
    Symbol,
  };

  Kind kind = Kind::Access;
  Origin pointer;
  Spot spot;
  /// The argument of the runtime's function, if any.
  Spot argument;
  /// A branch may keep some callers from getting there.
  bool isConditional = false;
  /// For a copy whose ends are both known: its direction as written, and as it should be.
  Spot direction;
  std::string rightDirection;
};

/// A pointer in an argument.
struct Handover {
  /// In place of the index, for a library that is known to run a kernel on the pointer.
  static constexpr std::int64_t usedAnyway = -2;

  FunctionId callee = 0;
  std::int64_t parameter = 0;
  std::string path;
  Origin value;
  Spot call;
  Spot argument;
  bool isLaunch = false;
  bool isConditional = false;
};

struct LaunchSizes {
  using Sizes = std::array<std::optional<std::int64_t>, 3>;

  std::optional<FunctionId> kernel;
  Spot spot;
  Sizes grid;
  Sizes block;
  std::optional<std::int64_t> sharedBytes;
  /// A condition before it tests what the sizes are made of.
  bool isGuarded = false;
};

struct Flow {
  std::vector<Demand> demands;
  std::vector<Handover> handovers;
  std::vector<LaunchSizes> launches;
  /// What it registers or prefetches, so that the device may reach it.
  std::vector<Origin> pinned;
  /// The known pointers, by the place of their names.
  std::vector<std::pair<Spot, Origin>> readings;
  Origin result;
};

/// Code that some threads of a block skip, if the block is large enough.
struct DivergentBranch {
  Spot condition;
  Spot code;
  /// What the other threads do instead: the `else`, or all that follows code which returns.
  Spot alternative;
  unsigned axis = 0;
  /// It takes more threads than this along the axis.
  std::int64_t threads = 0;
  /// The condition names a constant, which may well be the size of the block.
  bool namesConstant = false;
};

/// Follows a body when a rule first asks for it. Each answer holds until the function's body changes.
class Flows {
 public:
  virtual ~Flows() = default;

  virtual const Flow& flowOf(FunctionId id, bool onDevice) = 0;
  virtual const std::vector<DivergentBranch>& divergenceIn(FunctionId id) = 0;
};

}  // namespace cudals
