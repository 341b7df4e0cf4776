#include "analysis/link/unit_symbols.h"

#include <llvm/ADT/SetVector.h>

namespace cudals {
namespace {

bool isLeftToLinker(const Function& function) {
  return function.inUserCode && !function.isDefined && !function.lacksOwnDefinition && !function.isPattern &&
         function.reason != SpaceReason::Builtin && function.space != Space::Inferred;
}

void addDeviceUses(const Scene& scene, std::vector<OutsideUse>& uses) {
  const BuildSettings& settings = scene.settings();
  const bool isAlone = settings.described && !settings.relocatable;
  for (const FunctionId id : scene.reach.live()) {
    if (!scene.reach.isInKernel(id)) continue;
    const Function& user = scene.function(id);
    for (const Call& call : user.calls) {
      const Function& callee = scene.function(call.callee);
      // Reserved names are the compiler's own: it knows them without a definition.
      if (call.isRun() && isLeftToLinker(callee) && isDeviceCode(callee) && callee.space != Space::Kernel &&
          !scene.name(call.callee).starts_with("__"))
        uses.push_back({{call.callee}, true, isAlone, call.spot, id});
    }
    for (const VariableUse& use : user.details.variableUses) {
      const Variable& variable = scene.variable(use.variable);
      if (settings.relocatable && !variable.isDefined && variable.inUserCode && !use.when.dead && !use.when.constant &&
          variable.storage != Storage::StaticMember &&
          llvm::is_contained({Memory::Global, Memory::Constant, Memory::Managed}, variable.memory))
        uses.push_back({{use.variable, true}, true, false, use.spot, id});
    }
  }
}

void addHostUses(const Scene& scene, std::vector<OutsideUse>& uses) {
  const BuildSettings& settings = scene.settings();
  const bool hasStaticStubs = settings.described && !settings.relocatable && settings.isCuda &&
                              settings.staticTemplateStubs.value_or(settings.toolkit.major >= 13);
  llvm::SetVector<FunctionId> compiled;
  for (const FunctionId id : scene.program.declared) {
    if (scene.function(id).isAlwaysEmitted && runsOnHost(scene.function(id).space)) compiled.insert(id);
  }
  for (std::size_t next = 0; next != compiled.size();) {
    const FunctionId id = compiled[next++];
    for (const Call& call : scene.function(id).calls) {
      const Function& callee = scene.function(call.callee);
      const bool launches = call.kind == CallKind::Launch && callee.space == Space::Kernel;
      const bool namesKernel = launches || (call.kind == CallKind::Address && callee.space == Space::Kernel);
      if (!call.isCompiledIn() || (!namesKernel && (!call.runsCallee() || !runsOnHost(callee.space)))) continue;
      if (isLeftToLinker(callee))
        uses.push_back({{call.callee}, false, launches && callee.isInstantiation && hasStaticStubs, call.spot, id});
      if (!namesKernel) compiled.insert(call.callee);
    }
  }
}

}  // namespace

const Symbol* Entity::symbol(const Scene& scene) const {
  return isVariable ? scene.names.variableSymbol(id) : scene.names.functionSymbol(id);
}

Spot Entity::spot(const Scene& scene) const { return isVariable ? scene.variable(id).spot : scene.function(id).spot; }

std::vector<Declaration> Entity::declarations(const Scene& scene) const {
  return isVariable ? scene.syntax.variableDeclarations(id) : scene.syntax.functionDeclarations(id);
}

std::vector<OutsideUse> outsideUses(const Scene& scene, bool alsoForHost) {
  std::vector<OutsideUse> uses;
  if (scene.settings().stopsAtPtx) return uses;
  if (scene.job.pass.isDevice() && !scene.chips().empty()) addDeviceUses(scene, uses);
  if (!scene.job.pass.isDevice() || alsoForHost) addHostUses(scene, uses);
  return uses;
}

const LinkFault* faultOf(const Scene& scene, const OutsideUse& use) {
  const Symbol* symbol = scene.linkFaults.empty() ? nullptr : use.used.symbol(scene);
  if (symbol == nullptr) return nullptr;
  const LinkFault* fault = llvm::find_if(scene.linkFaults, [&](const LinkFault& each) {
    // A fault may stem from an earlier state of the unit, in which the use was of the other kind.
    return each.kind < LinkFault::Kind::Duplicate && (each.kind == LinkFault::Kind::OutOfReach) == use.isOutOfReach &&
           each.onDevice == use.onDevice && each.key == symbol->key;
  });
  return fault != scene.linkFaults.end() ? fault : nullptr;
}

UnitSymbols::UnitSymbols(const Scene& scene, bool alsoForHost) {
  const bool onHost = alsoForHost || !scene.job.pass.isDevice();
  const Pass& pass = scene.job.pass;
  if (scene.settings().stopsAtPtx || scene.settings().isOpenCl) return;
  for (const FunctionId id : scene.reach.liveInUserCode()) {
    const Function& function = scene.function(id);
    // nvcc gives even a device function a body on the host, which ends the process.
    const bool onDevice = pass.isDevice() && runsOnDevice(function.space) && function.space != Space::Kernel;
    if (!function.binding || (!onHost && !onDevice)) continue;
    // Without optimisation even an unused function has its callees emitted, and C has its own rules for `inline`.
    const bool isUnused = function.binding == Binding::Weak && !scene.reach.isEmitted(id) && !scene.reach.isNamed(id) &&
                          !scene.settings().unit.ends_with(".c");
    defined_.push_back({{id}, isUnused ? Binding::Unused : *function.binding, onHost, onDevice});
  }
  for (const FunctionId id : scene.reach.kernels()) {
    if (!alsoForHost && scene.function(id).inUserCode && scene.function(id).isDefined) kernels_.push_back(id);
  }
  llvm::sort(kernels_);
  llvm::sort(defined_, [](const Defined& a, const Defined& b) { return a.entity < b.entity; });
  for (const VariableId id : scene.program.globals) {
    const Variable& variable = scene.variable(id);
    if (!pass.isDevice() || !variable.isDefined || variable.isPattern) continue;
    const Binding binding = variable.isInline || variable.isConstexpr ? Binding::Weak : Binding::Strong;
    defined_.push_back({{id, true}, variable.isExternallyVisible ? binding : Binding::Private, false, true});
  }
  for (const OutsideUse& use : outsideUses(scene, alsoForHost))
    needed_.emplace_back(use.used, use.onDevice, use.isOutOfReach);
  llvm::sort(needed_);
  needed_.erase(llvm::unique(needed_), needed_.end());
  isPartial_ = !scene.settings().toolkit.found() || llvm::any_of(scene.program.errors, [](const CompilerError& error) {
    return !error.warningNumber && !error.function;
  });
}

Linkage UnitSymbols::linkage(const Scene& scene) const {
  Linkage linkage{.isPartial = isPartial_};
  for (const auto& [entity, binding, onHost, onDevice] : defined_) {
    const Symbol* symbol = entity.symbol(scene);
    const std::optional<Range> place = scene.places.locate(entity.spot(scene));
    if (symbol == nullptr || !place) continue;
    linkage.definitions.push_back({*symbol, binding, onHost, onDevice, *place});
    if (binding == Binding::Template && scene.isInWorkspace(place->file))
      linkage.definitions.back().end = scene.syntax.endOfDefinition(entity.id);
  }
  for (const FunctionId id : kernels_) {
    if (const Symbol* symbol = isPartial_ ? nullptr : scene.names.functionSymbol(id))
      linkage.layouts.push_back({symbol->declaration, symbol->name, symbol->isInstantiation, scene.job.pass.isDevice(),
                                 scene.names.parameterLayouts(id)});
  }
  for (const auto& [entity, onDevice, isOutOfReach] : needed_) {
    const Symbol* symbol = entity.symbol(scene);
    const std::optional<Range> place = scene.places.locate(entity.spot(scene));
    if (symbol != nullptr && !symbol->key.empty() && place && scene.isInWorkspace(place->file))
      linkage.needs.push_back({*symbol, onDevice, isOutOfReach, place->file});
  }
  return linkage;
}

}  // namespace cudals
