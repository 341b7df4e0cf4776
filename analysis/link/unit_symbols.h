#pragma once

#include <vector>

#include "analysis/facts/scene.h"
#include "analysis/model/linkage.h"

namespace cudals {

/// A function or a variable.
struct Entity {
  std::uint32_t id = 0;
  bool isVariable = false;

  [[nodiscard]] const Symbol* symbol(const Scene& scene) const;
  [[nodiscard]] Spot spot(const Scene& scene) const;
  [[nodiscard]] std::vector<Declaration> declarations(const Scene& scene) const;
  auto operator<=>(const Entity&) const = default;
};

/// A use of something that the unit leaves to the linker.
struct OutsideUse {
  Entity used;
  bool onDevice = false;
  /// Only `-rdc=true` would let another unit serve it.
  bool isOutOfReach = false;
  Spot spot;
  FunctionId user = 0;
};

std::vector<OutsideUse> outsideUses(const Scene& scene, bool alsoForHost = false);

/// The fault that other units have shown in what is used, if any.
const LinkFault* faultOf(const Scene& scene, const OutsideUse& use);

/// What one pass defines and needs, in a form that is cheap to make and compare at every edit.
class UnitSymbols {
 public:
  struct Defined {
    Entity entity;
    Binding binding = Binding::Strong;
    bool onHost = false;
    bool onDevice = false;

    bool operator==(const Defined&) const = default;
  };

  /// With `alsoForHost`, the facts of a device pass stand for the host's too.
  explicit UnitSymbols(const Scene& scene, bool alsoForHost = false);

  [[nodiscard]] const std::vector<Defined>& defined() const { return defined_; }
  [[nodiscard]] Linkage linkage(const Scene& scene) const;
  bool operator==(const UnitSymbols&) const = default;

 private:
  std::vector<Defined> defined_;
  /// As in OutsideUse, sorted.
  std::vector<std::tuple<Entity, bool, bool>> needed_;
  /// Those whose layouts are compared between the passes.
  std::vector<FunctionId> kernels_;
  bool isPartial_ = false;
};

}  // namespace cudals
