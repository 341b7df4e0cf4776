#include "analysis/frontend/errors/leniency.h"

#include "analysis/frontend/ast/annotations.h"

namespace cudals {

using namespace clang;

namespace {

bool isInHostFunction(const Sema& sema, const Job& job) {
  const FunctionDecl* function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  return !job.pass.isDevice() && function != nullptr &&
         runsOnHost(executionSpace(*function, /*devicePass=*/false).space);
}

bool isSeenByHostCompiler(const Sema& sema, const Job& job) {
  if (job.pass.isDevice() || sema.getCurFunctionDecl(/*AllowLambda=*/true) != nullptr)
    return isInHostFunction(sema, job);
  // The host's stand-in for a variable of the device has no initialiser, unless it is a constant.
  const VarDecl* variable = variableBeingInitialized(sema);
  return variable == nullptr || memorySpace(*variable) == Memory::Host ||
         variable->getType().isConstant(sema.getASTContext());
}

bool isIn(Where where, const Sema& sema, const Job& job) {
  switch (where) {
    case Where::OutsideHostFunctions:
      return !isInHostFunction(sema, job);
    case Where::UnseenByHostCompiler:
      return !isSeenByHostCompiler(sema, job);
    case Where::DevicePass:
      return job.pass.isDevice();
    case Where::HostPass:
      return !job.pass.isDevice();
    case Where::Permissive:
      return llvm::is_contained(job.settings.languageFlags, "-fpermissive");
    case Where::Anywhere:
      break;
  }
  return true;
}

}  // namespace

const VarDecl* variableBeingInitialized(const Sema& sema) {
  const Decl* last = nullptr;
  for (const Decl* each : sema.CurContext->noload_decls()) {
    if (!each->isImplicit()) last = each;
  }
  if (const auto* pattern = dyn_cast_or_null<VarTemplateDecl>(last)) last = pattern->getTemplatedDecl();
  const auto* variable = dyn_cast_or_null<VarDecl>(last);
  return variable != nullptr && !variable->hasInit() ? variable : nullptr;
}

SmallVector<Excuse, 1> excusesFor(const Evidence& evidence) {
  SmallVector<Excuse, 1> excuses;
  if (evidence.job.settings.isOpenCl) return excuses;
  const unsigned id = evidence.diagnostic.getID();
  const bool isNote = evidence.sema.getDiagnostics().getDiagnosticIDs()->isNote(id);
  for (const Leniency& leniency : allLeniencies()) {
    const bool isMeant = leniency.id == id || (leniency.id == Leniency::anyError && !isNote);
    if (!isMeant || !isIn(leniency.where, evidence.sema, evidence.job)) continue;
    if (Judgement repair = leniency.judge != nullptr ? leniency.judge(evidence) : Repair())
      excuses.push_back({&leniency, std::move(*repair)});
  }
  return excuses;
}

}  // namespace cudals
