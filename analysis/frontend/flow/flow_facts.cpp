// Follows the pointers and launch sizes of a body along its control flow graph.
#include <clang/AST/ASTLambda.h>
#include <clang/Analysis/CFG.h>

#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/flow/library_calls.h"
#include "analysis/frontend/flow/origin_finder.h"
#include "analysis/frontend/flow/tree_flows.h"

namespace cudals {

using namespace clang;

namespace {

using Kind = Origin::Kind;

/// A body that takes longer to settle is left unjudged.
constexpr unsigned mostRounds = 32;
constexpr std::size_t mostBlocks = 20000;

std::optional<bool> isOnDevice(const Origin& pointer) {
  return pointer.kind == Kind::Device || pointer.isHostMemory() ? std::optional(pointer.kind == Kind::Device)
                                                                : std::nullopt;
}

/// Where a `cudaMemcpyKind` says that the destination and the source are.
std::optional<std::array<Demand::Kind, 2>> endsOf(const Origin& direction) {
  if (direction.kind != Kind::Number || !llvm::isUInt<2>(direction.number)) return std::nullopt;
  // The low bit says "to the device", and the next "from the device".
  const auto side = [&](int bit) {
    return direction.number / bit % 2 == 1 ? Demand::Kind::OnDevice : Demand::Kind::OnHost;
  };
  return std::array{side(1), side(2)};
}

class FlowWalker {
 public:
  FlowWalker(const FunctionDecl& function, bool onDevice, Collector& collector)
      : function_(function),
        onDevice_(onDevice),
        collector_(collector),
        survey_(function),
        memory_(onDevice),
        find_(function, memory_, collector) {}

  Flow walk(const CFG& graph) {
    std::vector<std::optional<MemoryImage>> entries(graph.getNumBlockIDs());
    std::vector<bool> isDue(entries.size());
    for (const ParmVarDecl* parameter : function_.parameters()) {
      if (!parameter->getType()->isArithmeticType())
        declare(*parameter, {{"", {Kind::Parameter, parameter->getFunctionScopeIndex()}}});
    }
    // Nothing is known where an exception is caught.
    for (const CFGBlock* block : graph.try_blocks()) entries[block->getBlockID()].emplace(false);
    entries[graph.getEntry().getBlockID()] = memory_;
    for (const auto& [id, entry] : llvm::enumerate(entries)) isDue[id] = entry.has_value();
    // Clang makes the blocks from the end of the body to its start.
    for (unsigned round = 0; llvm::is_contained(isDue, true); ++round) {
      if (round == mostRounds) return {};
      for (const CFGBlock* block : llvm::reverse(graph)) {
        if (!isDue[block->getBlockID()]) continue;
        isDue[block->getBlockID()] = false;
        run(*block, entries[block->getBlockID()]);
        for (const CFGBlock* next : block->succs()) {
          if (next == nullptr || next == &graph.getExit()) continue;
          std::optional<MemoryImage>& entry = entries[next->getBlockID()];
          if (!entry || entry->merge(memory_)) isDue[next->getBlockID()] = true;
          if (!entry) entry = memory_;
        }
      }
    }
    Flow whole{.result = {Kind::Nothing}};
    for (Flow& part : llvm::make_second_range(parts_)) {
      llvm::append_range(whole.demands, part.demands);
      llvm::append_range(whole.handovers, part.handovers);
      llvm::append_range(whole.launches, part.launches);
      llvm::append_range(whole.pinned, part.pinned);
      llvm::append_range(whole.readings, part.readings);
      whole.result = either(whole.result, part.result);
    }
    return whole;
  }

 private:
  /// What the last run of a block records is what holds.
  void run(const CFGBlock& block, const std::optional<MemoryImage>& entry) {
    memory_ = entry.value_or(MemoryImage(false));
    flow_ = &(parts_[block.getBlockID()] = {.result = {Kind::Nothing}});
    for (const CFGElement& element : block) {
      if (const std::optional<CFGStmt> statement = element.getAs<CFGStmt>()) step(*statement->getStmt());
    }
  }

  void step(const Stmt& statement) {
    if (const auto* conversion = dyn_cast<ImplicitCastExpr>(&statement)) {
      if (conversion->getCastKind() == CK_LValueToRValue) read(*conversion->getSubExpr());
    } else if (const auto* binary = dyn_cast<BinaryOperator>(&statement)) {
      if (binary->isAssignmentOp())
        assign(*binary->getLHS(), binary->isCompoundAssignmentOp() ? nullptr : binary->getRHS());
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&statement)) {
      if (unary->isIncrementDecrementOp()) assign(*unary->getSubExpr(), nullptr);
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
      for (const Decl* each : declarations->decls()) {
        if (const auto* variable = dyn_cast<VarDecl>(each); variable != nullptr && variable->hasLocalStorage())
          initialize(*variable);
      }
    } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
      if (!callRuntime(*call)) callFunction(*call);
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement)) {
      construct(*construction);
    } else if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(&statement)) {
      memory_.write(find_.address(*temporary), find_.contents(*temporary->getSubExpr()));
    } else if (const auto* allocation = dyn_cast<CXXNewExpr>(&statement)) {
      const Expr* initializer = allocation->isArray() ? nullptr : allocation->getInitializer();
      write(find_.value(*allocation), initializer != nullptr ? find_.contents(*initializer) : Contents());
    } else if (const auto* release = dyn_cast<CXXDeleteExpr>(&statement)) {
      if (!isa_and_nonnull<CXXMethodDecl>(release->getOperatorDelete()))
        demand(Demand::Kind::Access, find_.value(*release->getArgument()), *release);
    } else if (const auto* result = dyn_cast<ReturnStmt>(&statement);
               result != nullptr && result->getRetValue() != nullptr) {
      const Origin pointer = find_.pointer(*result->getRetValue());
      if (function_.getReturnType()->isPointerType()) flow_->result = pointer;
      // An accessor's callers use the element that it gives them.
      if (onDevice_ && !pointer.member.empty()) demand(Demand::Kind::Access, pointer, *result->getRetValue());
    }
  }

  /// The rules need nothing else: a kernel's own pointers are fine, and so is the host's use of its own memory.
  [[nodiscard]] bool isTelling(const Origin& pointer) const {
    return pointer.kind == Kind::Parameter ||
           (!onDevice_ && pointer.kind > Kind::Parameter && pointer.kind <= Kind::Device);
  }

  void demand(Demand::Kind kind, const Origin& pointer, const Expr& use, const Expr* argument = nullptr) {
    if (onDevice_ && survey_.isUnderFlag(use)) return;
    if (isTelling(pointer) && (kind != Demand::Kind::Access || !pointer.isHostMemory()))
      flow_->demands.push_back({kind, pointer, spotOf(use.getSourceRange()),
                                spotOf((argument != nullptr ? *argument : use).getSourceRange()),
                                survey_.isConditional(use)});
  }

  void noteReading(SourceLocation name, QualType type, const Origin& place) {
    const Origin pointer = onDevice_ || !type->isPointerType() ? Origin() : memory_.load(place);
    if (pointer.kind > Kind::Parameter) flow_->readings.emplace_back(spotOf(name), pointer);
  }

  void read(const Expr& object) {
    if (isa<DeclRefExpr>(object) && object.getType()->isArithmeticType() &&
        !cast<DeclRefExpr>(object).getDecl()->getType()->isReferenceType())
      return;
    const Origin place = find_.address(object);
    demand(Demand::Kind::Access, place, object);
    noteReading(object.getExprLoc(), object.getType(), place);
  }

  void declare(const VarDecl& variable, const Contents& contents) {
    const Origin place = OriginFinder::storageOf(variable);
    if (!survey_.isExposed(&variable) || variable.getType()->isReferenceType()) sheltered_.insert(place.number);
    memory_.write(place, contents);
    noteReading(variable.getLocation(), variable.getType(), place);
  }

  void initialize(const VarDecl& variable) {
    const Expr* initializer = variable.getInit();
    if (variable.getType()->isArithmeticType()) {
      if (survey_.isSize(&variable) && !survey_.isExposed(&variable))
        declare(variable, {{"", initializer != nullptr ? find_.value(*initializer) : Origin()}});
    } else if (initializer != nullptr) {
      declare(variable, find_.contents(*initializer));
    } else {
      declare(variable, {{"", {variable.getType()->isPointerType() ? Kind::Nothing : Kind::Unknown}}});
    }
  }

  /// Without `source`, the old value is changed.
  void assign(const Expr& object, const Expr* source) {
    const Origin place = find_.address(object);
    demand(Demand::Kind::Access, place, object);
    if (object.getType()->isPointerType()) {
      write(place, {{"", source != nullptr ? find_.value(*source) : within(memory_.load(place), "[]")}});
      noteReading(object.getExprLoc(), object.getType(), place);
    } else if (memory_.load(place).kind == Kind::Number) {
      memory_.write(place, {{"", source != nullptr ? find_.value(*source) : Origin()}});
    } else if (place.kind == Kind::Unknown && object.getType()->isIntegerType()) {
      memory_.forget([&](const Origin& each) {
        return !sheltered_.contains(each.number) && memory_.load(each).kind == Kind::Number;
      });
    }
  }

  void write(const Origin& place, const Contents& contents) {
    if (place.kind == Kind::Unknown || place.kind == Kind::Returned) forgetWhatOthersReach();
    memory_.write(place, contents);
  }

  void forgetWhatOthersReach() {
    memory_.forget([&](const Origin& each) { return each.kind != Kind::Stack || !sheltered_.contains(each.number); });
  }

  /// A function may write to what it is given.
  void forgetTarget(const Expr& argument) {
    const QualType target = argument.isGLValue() ? argument.getType() : argument.getType()->getPointeeType();
    if (!target.isNull() && !target.isConstQualified()) {
      const Origin place = find_.pointer(argument);
      if (target->isPointerType() && place.kind == Kind::Unknown) forgetWhatOthersReach();
      memory_.write(place, {});
    }
  }

  void construct(const CXXConstructExpr& construction) {
    const CXXConstructorDecl& constructor = *construction.getConstructor();
    if (constructor.isCopyOrMoveConstructor() && !constructor.isUserProvided()) {
      if (!constructor.getParent()->isEmpty()) read(*construction.getArg(0));
      return;
    }
    if (constructor.isUserProvided() && isInUserCode(constructor)) forgetWhatOthersReach();
    const bool isContainer =
        constructor.getParent()->isInStdNamespace() && constructor.getParent()->getName() == "vector";
    for (const Expr* argument : construction.arguments()) {
      // With two pointers, it copies what lies between them.
      if (isContainer && argument->getType()->isPointerType() && construction.getArg(0)->getType()->isPointerType())
        demand(Demand::Kind::Access, find_.pointer(*argument), construction, argument);
      forgetTarget(*argument);
    }
  }

  void copy(const CallExpr& call, const Expr& destination, const Expr& source, unsigned directionIndex) {
    const Origin to = find_.pointer(destination);
    const Origin from = find_.pointer(source);
    const Origin direction = directionIndex < call.getNumArgs() ? find_.value(*call.getArg(directionIndex)) : Origin();
    if (const auto ends = endsOf(direction)) {
      const std::size_t first = flow_->demands.size();
      demand(ends->front(), to, call, &destination);
      demand(ends->back(), from, call, &source);
      const std::optional<bool> toDevice = isOnDevice(to);
      const std::optional<bool> fromDevice = isOnDevice(from);
      for (Demand& each : llvm::drop_begin(flow_->demands, first)) {
        each.direction = spotOf(call.getArg(directionIndex)->getSourceRange());
        if (toDevice && fromDevice)
          each.rightDirection =
              std::string("cudaMemcpy") + (*fromDevice ? "Device" : "Host") + (*toDevice ? "ToDevice" : "ToHost");
      }
    }
    // How much is copied is not known, so only what may harm a kernel is kept.
    write(to, to.kind >= Kind::Device ? memory_.contentsAt(from) : Contents());
  }

  /// Returns whether it has dealt with the call.
  bool callRuntime(const CallExpr& call) {
    StringRef name = libraryNameOf(call);
    if (onDevice_ || call.getNumArgs() < 2 || isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee())) return false;
    const Expr& first = *call.getArg(0);
    const Expr& second = *call.getArg(1);
    if (name == "cudaMallocAsync" && call.getNumArgs() == 3) name = "cudaMalloc";
    name.consume_back("Async");
    if (name == "cudaMemcpyToSymbol") demand(Demand::Kind::Symbol, find_.pointer(first), call, &first);
    if (llvm::is_contained({"cudaMemcpyFromSymbol", "cudaGetSymbolAddress", "cudaGetSymbolSize"}, name))
      demand(Demand::Kind::Symbol, find_.pointer(second), call, &second);
    if (name == "cudaMemset") demand(Demand::Kind::OnDevice, find_.pointer(first), call, &first);
    if (llvm::is_contained({"cudaHostRegister", "cuMemHostRegister_v2", "cudaMemPrefetch", "cudaMemAdvise"}, name))
      flow_->pinned.push_back(find_.pointer(first));
    if (const std::optional<Kind> kind = allocatedBy(name)) {
      const Origin place = find_.pointer(first);
      demand(Demand::Kind::Access, place, call, &first);
      write(place, {{"", OriginFinder::made(*kind, call)}});
      if (const auto* unary = dyn_cast<UnaryOperator>(first.IgnoreParenCasts()))
        noteReading(unary->getSubExpr()->getExprLoc(), unary->getSubExpr()->getType(), place);
    } else if (name == "cudaMemcpy") {
      copy(call, first, second, 3);
    } else if (name == "cudaMemcpy2D" && call.getNumArgs() > 2) {
      copy(call, first, *call.getArg(2), 6);
    } else {
      if (call.getNumArgs() > 4 && (name == "cudaMemcpyToSymbol" || name == "cudaMemcpyFromSymbol"))
        copyWithSymbol(call, name == "cudaMemcpyToSymbol");
      return false;
    }
    return true;
  }

  void copyWithSymbol(const CallExpr& call, bool isToSymbol) {
    const auto ends = endsOf(find_.value(*call.getArg(4)));
    if (!ends) return;
    for (const unsigned end : {0, 1}) {
      if (ends->at(end) == Demand::Kind::OnHost || (end == 0) != isToSymbol)
        demand(ends->at(end), find_.pointer(*call.getArg(end)), call, call.getArg(end));
    }
  }

  void handOver(const CallExpr& call, const FunctionDecl& callee, std::int64_t parameter, const Expr& argument,
                bool isLaunch) {
    const auto add = [&](const std::string& path, const Origin& value) {
      if (isTelling(value))
        flow_->handovers.push_back({collector_.idOf(callee), parameter, path, value,
                                    spotOf(call.getCallee()->getSourceRange()), spotOf(argument.getSourceRange()),
                                    isLaunch, survey_.isConditional(call)});
    };
    const bool isPointer = argument.isGLValue() || argument.getType()->isPointerType();
    // A lambda that is launched gets a copy of itself.
    const bool isCopied = parameter == Origin::thisParameter && isLaunch;
    if (isPointer && !isCopied) add("", find_.pointer(argument));
    for (const auto& [path, value] : isPointer ? memory_.contentsAt(find_.pointer(argument)) : find_.contents(argument))
      add(isPointer || isCopied ? '*' + path : path, value);
  }

  void launch(const CUDAKernelCallExpr& call) {
    const CallExpr* configuration = call.getConfig();
    if (configuration == nullptr || configuration->getNumArgs() < 2) return;
    LaunchSizes& sizes = flow_->launches.emplace_back(
        LaunchSizes{.spot = spotOf(call.getCallee()->getSourceRange()), .isGuarded = survey_.isGuarded(call)});
    if (const Origin bytes = configuration->getNumArgs() > 2 ? find_.value(*configuration->getArg(2)) : Origin();
        bytes.kind == Kind::Number)
      sizes.sharedBytes = bytes.number;
    if (call.getDirectCallee() != nullptr) sizes.kernel = collector_.idOf(*call.getDirectCallee());
    for (const auto& [argument, each] : llvm::zip(configuration->arguments(), std::array{&sizes.grid, &sizes.block})) {
      for (const auto& [axis, size] : find_.contents(*argument)) {
        if (size.kind == Kind::Number && axis.size() == 2 && axis[0] >= 'x') each->at(axis[0] - 'x') = size.number;
      }
    }
  }

  void callFunction(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
    const Expr* object = objectOf(call);
    const bool isLaunch = isa<CUDAKernelCallExpr>(call);
    const ArrayRef<const Expr*> arguments =
        ArrayRef(call.getArgs(), call.getNumArgs())
            .drop_front(object != nullptr && isa<CXXOperatorCallExpr>(call) ? 1 : 0);
    if (object != nullptr && method != nullptr && method->isTrivial() && arguments.size() == 1) {
      read(*object);
      read(*arguments[0]);
      write(find_.pointer(*object), memory_.contentsAt(find_.address(*arguments[0])));
      return;
    }
    const auto* member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
    const bool isVirtual = object != nullptr && method != nullptr && method->isVirtual() &&
                           (member == nullptr || !member->hasQualifier()) &&
                           method->getDevirtualizedMethod(object, /*IsAppleKext=*/false) == nullptr;
    if (isVirtual) {
      demand(Demand::Kind::Access, find_.pointer(*object), call);
      demand(Demand::Kind::Access, memory_.load(within(find_.pointer(*object), OriginFinder::virtualTable)), call);
    }
    if (isLaunch) launch(cast<CUDAKernelCallExpr>(call));
    if (callee == nullptr && !isLaunch) demand(Demand::Kind::Access, find_.value(*call.getCallee()), call);
    const bool isFollowed = callee != nullptr && !isVirtual && (onDevice_ || isLaunch || isInUserCode(*callee));
    if (isFollowed && object != nullptr) handOver(call, *callee, Origin::thisParameter, *object, /*isLaunch=*/false);
    bool runsUserCode = callee == nullptr || isVirtual || isInUserCode(*callee);
    for (const auto& [index, argument] : llvm::enumerate(arguments)) {
      const CXXRecordDecl* record = argument->getType()->getAsCXXRecordDecl();
      const CXXMethodDecl* lambda = record != nullptr && record->isLambda() ? record->getLambdaCallOperator() : nullptr;
      runsUserCode |= lambda != nullptr;
      if (lambda != nullptr && !onDevice_ && !isLaunch &&
          executionSpace(*lambda, /*devicePass=*/false).space == Space::Device) {
        // Whoever gets it can only pass it on to a kernel.
        handOver(call, *lambda, Origin::thisParameter, *argument, /*isLaunch=*/true);
      } else if (accessesArgument(call, *argument, onDevice_)) {
        demand(Demand::Kind::Access, find_.pointer(*argument), call);
      } else if (!onDevice_ && argument->getType()->isPointerType() && hasDevicePolicy(call)) {
        handOver(call, *call.getDirectCallee(), Handover::usedAnyway, *argument, /*isLaunch=*/true);
      } else if (isFollowed) {
        handOver(call, *callee, static_cast<std::int64_t>(index), *argument, isLaunch);
      }
    }
    for (const Expr* argument : arguments) forgetTarget(*argument);
    if (object != nullptr) forgetTarget(*object);
    if (isLaunch) {
      memory_.forget([](const Origin& each) { return each.kind >= Kind::Device || each.kind == Kind::Custom; });
    } else if (runsUserCode &&
               llvm::none_of(arguments, [](const Expr* each) { return isStatus(each->IgnoreImpCasts()->getType()); })) {
      forgetWhatOthersReach();
    }
  }

  const FunctionDecl& function_;
  bool onDevice_;
  Collector& collector_;
  BodySurvey survey_;
  MemoryImage memory_;
  OriginFinder find_;
  /// The locals that only their names reach.
  llvm::DenseSet<std::int64_t> sheltered_;
  /// By block, in the order of the text.
  std::map<unsigned, Flow, std::greater<>> parts_;
  Flow beforeBody_;
  Flow* flow_ = &beforeBody_;
};

}  // namespace

Flow followFlow(const FunctionDecl& definition, bool onDevice, Collector& collector) {
  if (definition.isDependentContext() || definition.isInvalidDecl() || definition.getBody() == nullptr) return {};
  CFG::BuildOptions options;
  options.setAllAlwaysAdd();
  const std::unique_ptr<CFG> graph =
      CFG::buildCFG(&definition, definition.getBody(), &definition.getASTContext(), options);
  return graph != nullptr && graph->size() <= mostBlocks ? FlowWalker(definition, onDevice, collector).walk(*graph)
                                                         : Flow();
}

}  // namespace cudals
