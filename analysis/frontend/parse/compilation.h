#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Error.h>

#include "analysis/frontend/dialect/dialect.h"
#include "analysis/frontend/errors/error_log.h"
#include "analysis/frontend/parse/absent_files.h"
#include "analysis/frontend/parse/library_bodies.h"
#include "analysis/frontend/parse/parse_plan.h"
#include "analysis/frontend/parse/pass_record.h"
#include "analysis/frontend/parse/position_macros.h"
#include "analysis/frontend/parse/prefix.h"
#include "analysis/frontend/parse/source_map.h"
#include "analysis/frontend/parse/trusted_code.h"
#include "analysis/project/settings.h"

namespace cudals {

struct CompletionPoint {
  /// Set once it is known to lie in code, and not in a directive or a part that the preprocessor skips.
  mutable bool isInCode = false;
  std::string file;
  std::uint32_t offset = 0;
  clang::CodeCompleteConsumer* consumer = nullptr;
};

/// A Clang that stays alive after it has parsed a unit, so that it can take new function bodies.
class Compilation {
 public:
  /// Parses the unit, whose text must be among `texts`. Its templates are not instantiated yet.
  static llvm::Expected<std::unique_ptr<Compilation>> parseUnit(const Job& job, const Texts& texts,
                                                                const ParsePlan& plan,
                                                                const CompletionPoint* completion = nullptr);
  /// Parses just a prefix, for `precompiled`.
  static llvm::Expected<std::unique_ptr<Compilation>> parsePrefix(const Job& job, const std::string& prefix,
                                                                  ParsePlan plan);

  Compilation(const Job& job, ParsePlan plan, const CompletionPoint* completion = nullptr);
  ~Compilation();
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  [[nodiscard]] bool hasDelayedTemplates() const { return !sema().LateParsedTemplateMap.empty(); }
  /// Whether a `#pragma pack` may lay out a class differently at some place than at the end.
  [[nodiscard]] bool changesPacking() const { return changesPacking_; }
  [[nodiscard]] bool hasPendingInstantiations() const;
  void instantiatePending();

  /// The functions that have been given a body since the last call.
  std::vector<clang::FunctionDecl*> takeDefined() { return std::exchange(defined_, {}); }
  /// Whether Clang has given up the body of this instantiation.
  [[nodiscard]] bool hasLostBody(const clang::FunctionDecl& function) const {
    return lost_.contains(function.getCanonicalDecl());
  }
  /// The functions that libraries define whether or not anything uses them.
  [[nodiscard]] llvm::ArrayRef<const clang::FunctionDecl*> emittedByLibraries() const { return emitted_; }
  /// The declarations of the precompiled prefix that the rules have to see.
  [[nodiscard]] llvm::ArrayRef<const clang::DeclaratorDecl*> keptFromPrefix() const { return kept_; }
  /// The bytes of a precompiled header, from which `kept` come back as `keptFromPrefix`.
  std::string precompiled(llvm::ArrayRef<const clang::DeclaratorDecl*> kept);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] clang::Sema& sema() const { return compiler_->getSema(); }
  [[nodiscard]] clang::ASTContext& context() const { return compiler_->getASTContext(); }
  [[nodiscard]] clang::Preprocessor& preprocessor() const { return compiler_->getPreprocessor(); }
  [[nodiscard]] clang::SourceManager& sources() const { return compiler_->getSourceManager(); }
  [[nodiscard]] clang::Parser& parser() const { return *parser_; }
  [[nodiscard]] SourceMap& map() const { return *map_; }
  [[nodiscard]] const ParsePlan& plan() const { return plan_; }
  [[nodiscard]] const TrustedCode& trusted() const { return *trusted_; }
  [[nodiscard]] PositionMacros& positionMacros() const { return *positionMacros_; }
  /// The places outside trusted code where a leniency or a repair applies, those of the precompiled prefix included.
  [[nodiscard]] llvm::ArrayRef<clang::SourceLocation> lenientPlaces();
  /// Null unless this is a device pass.
  [[nodiscard]] PassRecord* passRecord();
  [[nodiscard]] ErrorLog& log() { return log_; }
  [[nodiscard]] const std::set<std::string>& absentFiles() const { return disk_->paths(); }
  /// Preprocesses the file that was entered last.
  std::vector<clang::Token> lex(const RepairSet& repairs);

 private:
  class Action;
  class Listener;
  class FileTracker;

  llvm::Error start(const std::string& mainFile, const Texts& texts, const std::string& precompiledFile, bool isPrefix);
  void parse();
  void addLenientPlaces(llvm::ArrayRef<clang::SourceLocation> places);
  bool skipsBodyOf(clang::FunctionDecl& function);

  const Job& job_;
  ParsePlan plan_;
  const CompletionPoint* completion_;
  Texts texts_;  // Clang reads these buffers for as long as it lives
  ErrorLog log_;
  llvm::IntrusiveRefCntPtr<AbsentFiles> disk_;
  std::shared_ptr<clang::PCHBuffer> output_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
  std::unique_ptr<SourceMap> map_;
  std::unique_ptr<clang::Parser> parser_;
  std::unique_ptr<Dialect> dialect_;
  std::unique_ptr<TrustedCode> trusted_;
  /// The preprocessor owns these two.
  PassRecord* passRecord_ = nullptr;
  PositionMacros* positionMacros_ = nullptr;
  /// Present while the unit's own tokens are being parsed.
  std::optional<LibraryBodies> libraryBodies_;
  std::vector<const clang::FunctionDecl*> emitted_;
  std::vector<clang::SourceLocation> lenientPlaces_;
  llvm::DenseSet<const clang::FunctionDecl*> lost_;
  std::vector<clang::FunctionDecl*> defined_;
  llvm::SmallVector<const clang::DeclaratorDecl*> kept_;
  bool hasEnded_ = false;
  bool changesPacking_ = false;
};

}  // namespace cudals
