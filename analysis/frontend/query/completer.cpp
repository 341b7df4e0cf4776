#include "analysis/frontend/query/completer.h"

#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Sema/Lookup.h>

#include "analysis/base/text.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/parse/compilation.h"
#include "analysis/frontend/query/name_walker.h"
#include "analysis/frontend/query/text_completion.h"

namespace cudals {

using namespace clang;

namespace {

constexpr std::size_t mostCandidates = 200;
constexpr std::size_t mostLookups = 400;

CodeCompleteOptions optionsFor(bool isNarrowed) {
  CodeCompleteOptions options;
  // To list all that the headers declare takes ten times as long as the parse. It is looked up by name instead.
  options.LoadExternal = options.IncludeGlobals = isNarrowed;
  options.IncludeMacros = false;
  return options;
}

/// Without the specifiers, as the side stands beside it.
Signature signatureOf(const CodeCompleteConsumer::OverloadCandidate& callee, const PrintingPolicy& policy) {
  const FunctionDecl* function = callee.getFunction();
  const auto* type = cast<FunctionProtoType>(callee.getFunctionType());
  std::vector<std::string> parameters(type->getNumParams());
  for (const auto [index, parameter] : llvm::enumerate(parameters)) {
    const NamedDecl* declaration = callee.getParamDecl(index);
    llvm::raw_string_ostream out(parameter);
    (function != nullptr ? function->getParamDecl(index)->getType() : type->getParamType(index))
        .print(out, policy, declaration != nullptr ? declaration->getName() : "");
  }
  if (type->isVariadic()) parameters.emplace_back("...");
  std::string opening = type->getReturnType().getAsString(policy) + " (*)";
  if (function != nullptr) {
    opening = isa<CXXConstructorDecl>(function) ? "" : function->getDeclaredReturnType().getAsString(policy) + " ";
    opening += function->getNameAsString();
  }
  return Signature::of(opening + "(", parameters, ")");
}

bool hasSignature(const CodeCompleteConsumer::OverloadCandidate& callee) {
  return isa_and_present<FunctionProtoType>(callee.getFunctionType());
}

std::string detailOf(const NamedDecl* named, const PrintingPolicy& policy) {
  auto* function = named != nullptr ? const_cast<FunctionDecl*>(named->getAsFunction()) : nullptr;
  if (function != nullptr && hasSignature(function)) return signatureOf(function, policy).label;
  const auto* value = dyn_cast_if_present<ValueDecl>(named);
  return value != nullptr ? value->getType().getAsString(policy) : "";
}

/// Whether only a few names can follow, which Clang knows best.
bool narrowsNames(StringRef head) {
  return llvm::any_of(std::array{".", "->", "::"}, [&](StringRef access) { return head.ends_with(access); }) ||
         llvm::is_contained({"struct", "class", "union", "enum", "namespace", "using"}, lastWordOf(head));
}

class Completer final : public CodeCompleteConsumer {
 public:
  Completer(const BuildSettings& settings, const CompletionPoint& point, bool isConditional, StringRef typed,
            bool isNarrowed, bool wantsSignatures, Completion& completion)
      : CodeCompleteConsumer(optionsFor(isNarrowed)),
        settings_(settings),
        point_(point),
        isConditional_(isConditional),
        typed_(typed),
        isNarrowed_(isNarrowed),
        wantsSignatures_(wantsSignatures),
        completion_(completion) {}

  CodeCompletionAllocator& getAllocator() override { return info_.getAllocator(); }
  CodeCompletionTUInfo& getCodeCompletionTUInfo() override { return info_; }

  void ProcessCodeCompleteResults(Sema& sema, CodeCompletionContext context, CodeCompletionResult* results,
                                  unsigned count) override {
    using enum CodeCompletionContext::Kind;
    const bool wantsMacros = context.getKind() == CCC_MacroNameUse || context.getKind() == CCC_PreprocessorExpression;
    if (wantsSignatures_ || (!point_.isInCode && !wantsMacros)) return;
    for (const CodeCompletionResult& result : ArrayRef(results, count)) {
      if (result.Availability == CXAvailability_NotAccessible || result.Hidden) continue;
      if (result.Kind == CodeCompletionResult::RK_Declaration) {
        add(sema, *result.Declaration, result.Priority);
      } else if (result.Kind == CodeCompletionResult::RK_Keyword) {
        add({result.Keyword, NameKind::Keyword}, result.Priority);
      } else if (result.Kind == CodeCompletionResult::RK_Pattern && result.Pattern->getTypedText() != nullptr) {
        add({result.Pattern->getTypedText(), NameKind::Keyword}, result.Priority);
      }
    }
    const bool wantsNames =
        llvm::is_contained({CCC_TopLevel, CCC_TopLevelOrExpression, CCC_ClassStructUnion, CCC_Statement, CCC_Expression,
                            CCC_ParenthesizedExpression, CCC_Type, CCC_Recovery, CCC_Symbol, CCC_SymbolOrNewName},
                           context.getKind());
    if (!isNarrowed_) addByIdentifier(sema, wantsNames);
    rank(sema.getPrintingPolicy());
  }

  void ProcessOverloadCandidates(Sema& sema, unsigned argument, OverloadCandidate* overloads, unsigned count,
                                 SourceLocation /*open*/, bool /*isBraced*/) override {
    if (!wantsSignatures_ || !completion_.signatures.empty()) return;
    completion_.argument = argument;
    for (const OverloadCandidate& overload : ArrayRef(overloads, count)) {
      if (!hasSignature(overload)) continue;
      Signature& signature = completion_.signatures.emplace_back(signatureOf(overload, sema.getPrintingPolicy()));
      if (const FunctionDecl* function = overload.getFunction()) {
        signature.side = sideOf(*function);
        signature.isUsable = isUsable(sema, *function);
      }
    }
    std::ranges::stable_partition(completion_.signatures, &Signature::isUsable);
  }

 private:
  struct Ranked {
    Candidate candidate;
    unsigned priority = 0;
    const NamedDecl* declaration = nullptr;
    bool differsInCase = false;

    [[nodiscard]] auto rank() const {
      return std::tuple(!candidate.isUsable, differsInCase, priority, candidate.name.size());
    }
  };

  /// `sync` finds `__syncthreads`.
  [[nodiscard]] bool matches(StringRef name) const {
    return !name.starts_with("__cudals") &&
           (name.starts_with_insensitive(typed_) || (typed_.size() > 1 && name.ltrim('_').starts_with(typed_)));
  }

  [[nodiscard]] bool isUsable(Sema& sema, const NamedDecl& named) const {
    const FunctionDecl* around = sema.getCurFunctionDecl(/*AllowLambda=*/true);
    const FunctionDecl* function = named.getAsFunction();
    if (around == nullptr || (function != nullptr && function->isConstexpr() && settings_.relaxedConstexpr))
      return true;
    const Side here = sideOf(*around);
    const Side there = sideOf(named);
    if (here == Side::Both && isConditional_) return true;
    if (there == Side::Kernel) return here == Side::Host || settings_.relocatable;
    if (there == Side::Host) return here == Side::Host;
    // The host names a device variable when it copies to it.
    const auto* variable = dyn_cast<VarDecl>(&named);
    return there != Side::Device || here == Side::Device || here == Side::Kernel ||
           (variable != nullptr && memorySpace(*variable) != Memory::Builtin);
  }

  void add(Sema& sema, const NamedDecl& found, unsigned priority) {
    const NamedDecl& named = *found.getUnderlyingDecl();
    if (found.getIdentifier() == nullptr || !matches(found.getName())) return;
    Candidate candidate{found.getNameAsString(), kindOf(named), {}, sideOf(named), isUsable(sema, named)};
    // The user's own names go before a library's, and a library's inner ones last.
    if (!isInUserCode(named)) priority += found.getName().starts_with("_") && candidate.side != Side::Device ? 50 : 10;
    if (isa<VarDecl>(named) && memorySpace(cast<VarDecl>(named)) == Memory::Builtin) priority = CCP_MemberDeclaration;
    add(std::move(candidate), priority, &named);
  }

  void add(Candidate candidate, unsigned priority, const NamedDecl* declaration = nullptr) {
    if (!matches(candidate.name)) return;
    const bool differsInCase = !StringRef(candidate.name).contains(typed_);
    const Ranked ranked{std::move(candidate), priority, declaration, differsInCase};
    const auto [known, isNew] = byName_.try_emplace(ranked.candidate.name, ranked);
    if (!isNew && ranked.rank() < known->second.rank()) known->second = ranked;
  }

  /// Finds the macros and the global names. A library has thousands, so those wait for a first letter.
  void addByIdentifier(Sema& sema, bool wantsNames) {
    IdentifierTable& table = sema.getPreprocessor().getIdentifierTable();
    std::vector<std::tuple<bool, bool, bool, std::size_t, StringRef>> names;
    const auto note = [&](StringRef name, bool isUsers) {
      if (isUsers || !typed_.empty())
        names.emplace_back(!isUsers, !name.starts_with(typed_), name.starts_with("_"), name.size(), name);
    };
    for (const auto& [name, identifier] : table) {
      if (!matches(name)) continue;
      const auto declared =
          identifier->getFETokenInfo() != nullptr ? sema.IdResolver.begin(identifier) : sema.IdResolver.end();
      if (declared != sema.IdResolver.end() || identifier->hasMacroDefinition())
        note(name, declared != sema.IdResolver.end() && isInUserCode(**declared));
    }
    if (IdentifierInfoLookup* external = typed_.empty() ? nullptr : table.getExternalIdentifierLookup()) {
      const std::unique_ptr<IdentifierIterator> all(external->getIdentifiers());
      for (StringRef name = all->Next(); !name.empty(); name = all->Next()) {
        if (matches(name)) note(name, /*isUsers=*/false);
      }
    }
    llvm::sort(names);
    completion_.isCut = typed_.empty() || names.size() > mostLookups;
    for (const auto& ordered : ArrayRef(names).take_front(mostLookups)) {
      const StringRef name = std::get<StringRef>(ordered);
      IdentifierInfo& identifier = table.get(name);
      LookupResult found(sema, &identifier, {}, Sema::LookupOrdinaryName);
      found.suppressDiagnostics();
      if (wantsNames) sema.LookupName(found, sema.getCurScope());
      for (const NamedDecl* each : found) add(sema, *each, CCP_Declaration);
      if (identifier.hasMacroDefinition()) add({name.str(), NameKind::Macro}, CCP_Macro);
    }
  }

  void rank(const PrintingPolicy& policy) {
    auto ranked = llvm::to_vector(llvm::make_second_range(byName_));
    std::ranges::stable_sort(ranked, {}, &Ranked::rank);
    completion_.isCut |= ranked.size() > mostCandidates;
    completion_.candidates.clear();
    for (const Ranked& each : ArrayRef(ranked).take_front(mostCandidates))
      completion_.candidates.emplace_back(each.candidate).detail = detailOf(each.declaration, policy);
  }

  const BuildSettings& settings_;
  const CompletionPoint& point_;
  /// Under an `#if`, where a function for both sides may have code for one.
  bool isConditional_;
  StringRef typed_;
  bool isNarrowed_;
  bool wantsSignatures_;
  Completion& completion_;
  CodeCompletionTUInfo info_{std::make_shared<GlobalCodeCompletionAllocator>()};
  std::map<std::string, Ranked> byName_;
};

}  // namespace

Completion completeAt(const Job& job, LiveUnit& unit, const Texts& texts, const Cursor& cursor,
                      llvm::function_ref<void()> beforeFullParse) {
  const auto& [file, offset, wantsSignatures] = cursor;
  const StringRef before = StringRef(*texts.at(file)).take_front(offset);
  if (auto fromText = (wantsSignatures ? signatureFromText : headerNames)(before, file, unit))
    return std::move(*fromText);
  const StringRef typed = lastWordOf(before);
  const StringRef head = before.drop_back(typed.size());
  Completion completion{.wordStart = static_cast<std::uint32_t>(head.size())};
  if (!wantsSignatures && !typed.empty() && llvm::isDigit(typed.front())) return completion;
  CompletionPoint point{.file = file, .offset = completion.wordStart};
  Completer completer(job.settings, point, endsInsideConditional(lastFunctionOf(before)), typed,
                      narrowsNames(head.rtrim()), wantsSignatures, completion);
  point.consumer = &completer;
  if (unit.completeInBody(texts, point)) return completion;
  beforeFullParse();
  llvm::consumeError(Compilation::parseUnit(job, texts, {.delaysTemplates = false}, &point).takeError());
  return completion;
}

}  // namespace cudals
