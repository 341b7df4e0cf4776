#include "analysis/frontend/parse/compilation.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/frontend/ast/annotations.h"
#include "analysis/frontend/dialect/nvcc_builtins.h"
#include "analysis/frontend/parse/hidden_macros.h"
#include "analysis/frontend/parse/invocation.h"
#include "analysis/project/toolkit/toolkit_job.h"

namespace cudals {

using namespace clang;

namespace {

constexpr llvm::StringLiteral lenientPlacesName = "__cudals_lenient_places";

/// When Clang instantiates a class, the later declarations of its member templates lose the defaults that they inherit.
void keepDefaultsOfMemberTemplates(TagDecl& tag) {
  if (!tag.isDependentContext()) return;
  const auto keep = [&](auto* parameter) {
    if (parameter == nullptr || !parameter->defaultArgumentWasInherited()) return;
    const TemplateArgumentLoc value = parameter->getDefaultArgument();
    parameter->removeDefaultArgument();
    parameter->setDefaultArgument(tag.getASTContext(), value);
  };
  for (Decl* member : tag.noload_decls()) {
    auto* pattern = dyn_cast<ClassTemplateDecl>(member);
    if (pattern == nullptr) continue;
    for (NamedDecl* parameter : *pattern->getTemplateParameters()) {
      keep(dyn_cast<TemplateTypeParmDecl>(parameter));
      keep(dyn_cast<NonTypeTemplateParmDecl>(parameter));
      keep(dyn_cast<TemplateTemplateParmDecl>(parameter));
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces, with defaults
class Compilation::Listener : public ASTConsumer, public ASTMutationListener {
 public:
  explicit Listener(Compilation& owner) : owner_(owner) {}

  void HandleInlineFunctionDefinition(FunctionDecl* /*function*/) override { owner_.log_.restoreValidity(); }

  void HandleTagDeclDefinition(TagDecl* tag) override {
    answerLambdaTraits(*tag);
    keepDefaultsOfMemberTemplates(*tag);
  }
  bool shouldSkipFunctionBody(Decl* declaration) override {
    FunctionDecl* function = declaration->getAsFunction();
    return owner_.completion_ != nullptr || (function != nullptr && owner_.skipsBodyOf(*function));
  }
  ASTMutationListener* GetASTMutationListener() override { return this; }

  void FunctionDefinitionInstantiated(const FunctionDecl* function) override {
    CompletedImplicitDefinition(function);
    if (function->getBody() == nullptr && !function->isDefaulted()) {
      owner_.lost_.insert(function->getCanonicalDecl());
    } else {
      owner_.lost_.erase(function->getCanonicalDecl());
    }
    // A faulty body must not make calls of the function fail: they would not have, had they been parsed before it.
    if (hasDeferredBody(*function)) owner_.defined_.back()->setInvalidDecl(false);
  }
  void CompletedImplicitDefinition(const FunctionDecl* function) override {
    owner_.defined_.push_back(const_cast<FunctionDecl*>(function));
  }

 private:
  Compilation& owner_;
};

class Compilation::Action : public ASTFrontendAction {
 public:
  explicit Action(Compilation& owner) : owner_(owner) {}

  TranslationUnitKind getTranslationUnitKind() override { return owner_.output_ != nullptr ? TU_Prefix : TU_Complete; }

 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    auto listener = std::make_unique<Listener>(owner_);
    if (owner_.output_ == nullptr) return listener;
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::move(listener));
    consumers.push_back(std::make_unique<PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), "prefix.pch", "", owner_.output_,
        compiler.getCodeGenOpts(), ArrayRef<std::shared_ptr<ModuleFileExtension>>(), /*AllowASTWithErrors=*/true));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

 private:
  Compilation& owner_;
};

class Compilation::FileTracker : public PPCallbacks {
 public:
  explicit FileTracker(Compilation& owner) : owner_(owner) {}

  void LexedFileChanged(FileID id, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind, FileID /*previous*/,
                        SourceLocation /*location*/) override {
    if (reason != LexedFileChangeReason::EnterFile || !owner_.sources().getFileEntryRefForID(id)) return;
    SourceFile& file = *owner_.map().fileOf(id);
    if (file.readings++ != 0) return;
    file.id = id;
    file.isUsers = !SrcMgr::isSystem(kind);
    const auto open = owner_.texts_.find(file.path);
    file.isOpen = open != owner_.texts_.end();
    if (file.isOpen) {
      file.text = open->second;
    } else {
      file.stamp = fileStamp(file.path);
    }
  }

  /// Without a toolkit, its headers are missing too, and cannot be told from others.
  bool FileNotFound(StringRef /*name*/) override { return owner_.job_.settings.lacksToolkit(); }

 private:
  Compilation& owner_;
};

Compilation::Compilation(const Job& job, ParsePlan plan, const CompletionPoint* completion)
    : job_(job),
      plan_(std::move(plan)),
      completion_(completion),
      log_(job),
      disk_(llvm::makeIntrusiveRefCnt<AbsentFiles>(job.settings)) {}

Compilation::~Compilation() {
  if (parser_ == nullptr) return;
  parser_.reset();
  action_->EndSourceFile();
}

llvm::Expected<std::unique_ptr<Compilation>> Compilation::parseUnit(const Job& job, const Texts& texts,
                                                                    const ParsePlan& plan,
                                                                    const CompletionPoint* completion) {
  const std::string& unit = job.settings.unit;
  for (Prefix& prefix : llvm::to_vector(llvm::reverse(prefixesOf(*texts.at(unit))))) {
    if (completion != nullptr && completion->file == unit && completion->offset < prefix.end) continue;
    const std::optional<CachedPrefix> cached = PrefixCache(job).find(prefix.text);
    if (!cached || cached->precompiledFile.empty() || llvm::any_of(cached->inputs, [&](const PrefixInput& input) {
          return texts.contains(input.path) || plan.repairedFiles.contains(input.path);
        })) {
      continue;
    }
    auto compilation = std::make_unique<Compilation>(job, plan, completion);
    if (llvm::errorToBool(compilation->start(unit, texts, cached->precompiledFile, /*isPrefix=*/false))) continue;
    for (const PrefixInput& input : cached->inputs) {
      if (input.stamp.empty()) {
        compilation->disk_->paths().insert(input.path);
        continue;
      }
      SourceFile& file = compilation->map().file(input.path);
      file.isUsers = input.isUsers;
      file.stamp = input.stamp;
      file.readings = 1;
    }
    compilation->compiler_->getASTReader()->ReadUnusedFileScopedDecls(compilation->kept_);
    compilation->preprocessor().setSkipMainFilePreamble(prefix.end, /*StartOfLine=*/prefix.end == 0);
    if (prefix.openConditional) {
      const SourceManager& sources = compilation->sources();
      const PPConditionalInfo entered{.IfLoc = sources.getComposedLoc(sources.getMainFileID(), *prefix.openConditional),
                                      .FoundNonSkip = true};
      compilation->preprocessor().setReplayablePreambleConditionalStack(entered, std::nullopt);
    }
    if (prefix.text.empty()) compilation->preprocessor().setPredefines(macrosAfterToolkit(job.settings));
    if (compilation->passRecord_ != nullptr) compilation->passRecord_->load();
    for (const Token& each : storedTokens(compilation->preprocessor(), lenientPlacesName))
      compilation->lenientPlaces_.push_back(each.getLocation());
    compilation->map().setPrefix(std::move(prefix));
    compilation->parse();
    return compilation;
  }
  auto compilation = std::make_unique<Compilation>(job, plan, completion);
  if (llvm::Error failure = compilation->start(unit, texts, "", /*isPrefix=*/false)) return failure;
  compilation->parse();
  return compilation;
}

llvm::Expected<std::unique_ptr<Compilation>> Compilation::parsePrefix(const Job& job, const std::string& prefix,
                                                                      ParsePlan plan) {
  const std::string file = joinPath(llvm::sys::path::parent_path(job.settings.unit), Prefix::fileName);
  // A unit would have to load all delayed bodies for the sake of one.
  plan.delaysTemplates = false;
  auto compilation = std::make_unique<Compilation>(job, std::move(plan));
  const Texts texts = {{file, std::make_shared<std::string>(prefix)}};
  if (llvm::Error failure = compilation->start(file, texts, "", /*isPrefix=*/true)) return failure;
  compilation->parse();
  return compilation;
}

llvm::Error Compilation::start(const std::string& mainFile, const Texts& texts, const std::string& precompiledFile,
                               bool isPrefix) {
  std::shared_ptr<CompilerInvocation> invocation = makeInvocation(job_, mainFile);
  if (invocation == nullptr) return llvm::createStringError("Clang does not accept the build's flags");
  texts_ = texts;
  PreprocessorOptions& options = invocation->getPreprocessorOpts();
  for (const auto& [path, text] : texts_) {
    options.addRemappedFile(path, llvm::MemoryBuffer::getMemBuffer(*text, path).release());
  }
  options.ImplicitPCHInclude = precompiledFile;
  options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;  // PrefixCache has done it
  options.AllowPCHWithCompilerErrors = true;
  options.DisablePragmaDebugCrash = true;
  if (isPrefix) {
    invocation->getLangOpts().PCHInstantiateTemplates = true;
    output_ = std::make_shared<PCHBuffer>();
  }

  compiler_ = std::make_unique<CompilerInstance>(invocation);
  compiler_->createVirtualFileSystem(disk_);
  compiler_->createDiagnostics(&log_, /*ShouldOwnClient=*/false);
  compiler_->createFileManager();
  // Users' files are copied rather than mapped, since they may be saved at any moment.
  compiler_->setSourceManager(llvm::makeIntrusiveRefCnt<SourceManager>(compiler_->getDiagnostics(),
                                                                       compiler_->getFileManager(),
                                                                       /*UserFilesAreVolatile=*/true));
  action_ = std::make_unique<Action>(*this);
  if (!compiler_->createTarget() ||
      !action_->BeginSourceFile(*compiler_, invocation->getFrontendOpts().Inputs.front())) {
    return llvm::createStringError(log_.errors().empty() ? "Clang could not start"
                                                         : log_.errors().front().error.message);
  }
  map_ = std::make_unique<SourceMap>(sources(), job_.settings.unit);
  preprocessor().setPredefines(precompiledFile.empty() ? preprocessor().getPredefines() + preludeFor(job_, *invocation)
                                                       : "");
  preprocessor().enableIncrementalProcessing();
  preprocessor().addPPCallbacks(std::make_unique<FileTracker>(*this));
  installCompilerIdentity(preprocessor(), job_);
  trusted_ = std::make_unique<TrustedCode>(preprocessor(), *map_, job_.settings);
  preprocessor().addPPCallbacks(std::unique_ptr<PPCallbacks>(positionMacros_ = new PositionMacros(preprocessor())));
  if (job_.pass.isDevice())
    preprocessor().addPPCallbacks(
        std::unique_ptr<PPCallbacks>(passRecord_ = new PassRecord(preprocessor(), *map_, *trusted_, job_)));
  if (const auto file =
          completion_ != nullptr ? compiler_->getFileManager().getOptionalFileRef(completion_->file) : std::nullopt) {
    // Clang takes the column as a number of bytes, which may reach beyond the line.
    preprocessor().SetCodeCompletionPoint(*file, 1, completion_->offset + 1);
  }
  compiler_->createSema(action_->getTranslationUnitKind(), completion_ != nullptr ? completion_->consumer : nullptr);
  // The places of lambdas would go stale with the next edit.
  PrintingPolicy policy = context().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  context().setPrintingPolicy(policy);

  parser_ = std::make_unique<Parser>(preprocessor(), sema(), /*SkipFunctionBodies=*/true);
  log_.attach(*parser_);
  dialect_ = std::make_unique<Dialect>(preprocessor(), job_);
  return llvm::Error::success();
}

void Compilation::addLenientPlaces(ArrayRef<SourceLocation> places) {
  for (const SourceLocation place : places) {
    if (trusted_->holds(place)) continue;
    lenientPlaces_.push_back(place);
    // The host's pass may not be as lenient.
    if (passRecord_ != nullptr) passRecord_->addSite(place, betweenSides);
  }
}

ArrayRef<SourceLocation> Compilation::lenientPlaces() {
  addLenientPlaces(log_.takeExcusedPlaces());
  return lenientPlaces_;
}

PassRecord* Compilation::passRecord() {
  addLenientPlaces(log_.takeExcusedPlaces());
  return passRecord_;
}

std::vector<Token> Compilation::lex(const RepairSet& repairs) {
  log_.setPreprocessing(true);
  if (passRecord_ != nullptr) passRecord_->startText();
  std::vector<Token> tokens = dialect_->preprocess();
  for (const Token& token : tokens) {
    if (token.is(tok::kw___builtin_LINE)) positionMacros_->lines.push_back(token.getLocation());
  }
  if (passRecord_ != nullptr) passRecord_->endText(tokens);
  addLenientPlaces(repairs.applyTo(tokens, preprocessor()));
  tokens = dialect_->translate(std::move(tokens));
  log_.setPreprocessing(false);
  return tokens;
}

/// Only a library's plain functions are skipped, and not those that make or end an object, which the rules on variables
/// look into.
bool Compilation::skipsBodyOf(FunctionDecl& function) {
  if (function.isTemplated() || isInUserCode(function) || isa<CXXConstructorDecl, CXXDestructorDecl>(function) ||
      enclosingFunction(function) != nullptr)
    return false;
  // The rules look into the wrappers of the device runtime too.
  if (!job_.settings.isCuda || trusted_->holds(function.getLocation()))
    return function.getIdentifier() == nullptr || !function.getName().starts_with("cuda");
  const bool isInline = function.isInlined() || function.getLexicalDeclContext()->isRecord();
  if ((!isInline && function.isExternallyVisible()) || findAnnotation(function, "global") != nullptr) {
    emitted_.push_back(&function);
    return false;
  }
  return libraryBodies_ && libraryBodies_->putAside(function, parser_->getCurToken());
}

void Compilation::parse() {
  preprocessor().EnterMainSourceFile();
  // Preprocessing calls into Sema, which the parser sets up as it takes its first token: an empty declaration.
  Token start;
  start.startToken();
  start.setKind(tok::semi);
  start.setLocation(sources().getLocForStartOfFile(sources().getMainFileID()));
  preprocessor().EnterTokenStream(start, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  parser_->Initialize();
  std::vector<Token> tokens = lex(plan_.repairs);
  if (completion_ != nullptr)
    completion_->isInCode = llvm::any_of(tokens, [](const Token& each) { return each.is(tok::code_completion); });
  changesPacking_ = llvm::any_of(tokens, [&](const Token& each) {
    return each.is(tok::annot_pragma_pack) && !sources().isInSystemHeader(each.getLocation());
  });
  // nvcc stops at a missing header, and so do Clang's diagnostics. What follows would be misread.
  if (compiler_->getDiagnostics().hasFatalErrorOccurred()) tokens.clear();
  preprocessor().EnterTokenStream(tokens, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);

  libraryBodies_.emplace(preprocessor(), tokens);
  sema().ActOnStartOfTranslationUnit();
  Sema::ModuleImportState imports = Sema::ModuleImportState::NotACXX20Module;
  while (parser_->getCurToken().isNot(tok::eof)) {
    Parser::DeclGroupPtrTy group;
    compiler_->getLangOpts().DelayedTemplateParsing =
        plan_.delaysTemplates && sources().isInSystemHeader(parser_->getCurToken().getLocation());
    parser_->ParseTopLevelDecl(group, imports);
    compiler_->getLangOpts().DelayedTemplateParsing = false;
    log_.restoreValidity();
    for (Decl* declaration : group.get()) adoptDeclaration(*declaration, dialect_->spaceSpecifiers());
  }

  libraryBodies_.reset();
  for (const FunctionDecl* refused : log_.refusedRedeclarations())
    passOnSpecifiers(*refused, dialect_->spaceSpecifiers());
}

bool Compilation::hasPendingInstantiations() const {
  // What a prefix leaves pending is for the units that use it.
  return !hasEnded_ || (output_ == nullptr && (!sema().PendingInstantiations.empty() || !sema().VTableUses.empty()));
}

void Compilation::instantiatePending() {
  if (!std::exchange(hasEnded_, true)) {
    // At the end of the file, this ends the unit and hands Sema the parser's way to parse a body late.
    Parser::DeclGroupPtrTy group;
    Sema::ModuleImportState imports = Sema::ModuleImportState::NotACXX20Module;
    parser_->ParseTopLevelDecl(group, imports);
  }
  if (output_ != nullptr) return;
  do {
    sema().DefineUsedVTables();
    sema().PerformPendingInstantiations();
  } while (!sema().VTableUses.empty());
  sema().PendingInstantiations.clear();
}

std::string Compilation::precompiled(ArrayRef<const DeclaratorDecl*> kept) {
  std::vector<Token> places(lenientPlaces().size());
  for (const auto& [token, place] : llvm::zip(places, lenientPlaces_)) token.setLocation(place);
  storeTokens(preprocessor(), lenientPlacesName, places);
  // This list is one that a precompiled header stores and hands back whole. Its own use is a warning that is off.
  auto& list = sema().UnusedFileScopedDecls;
  list.erase(list.begin(nullptr, /*LocalOnly=*/true), list.end());
  for (const DeclaratorDecl* declaration : kept) list.push_back(declaration);
  compiler_->getASTConsumer().HandleTranslationUnit(context());
  return output_->IsComplete ? std::string(output_->Data.begin(), output_->Data.end()) : "";
}

}  // namespace cudals
