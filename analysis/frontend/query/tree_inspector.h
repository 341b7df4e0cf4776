#pragma once

#include <memory>
#include <optional>
#include <string>

#include "analysis/facts/inspector.h"
#include "analysis/frontend/collect/collector.h"
#include "analysis/frontend/parse/compilation.h"

namespace cudals {

std::unique_ptr<Inspector> makeInspector(Compilation& compilation, Collector& collector);

std::optional<Symbol> describeSymbol(const clang::DeclaratorDecl& declaration, const BuildSettings& settings);

std::vector<TypeLayout> describeParameters(const clang::FunctionDecl& kernel);

/// The call whose callee is named at `spot`, in the body of `caller`.
std::optional<CallShape> findCall(const clang::Decl& caller, Spot spot, bool devicePass);

const clang::MacroInfo* macroAt(clang::SourceLocation token, llvm::StringRef name, clang::Preprocessor& preprocessor);

/// What the token that starts at `token` names or declares. The range is left to the caller.
std::optional<Subject> findSubject(clang::SourceLocation token, Compilation& compilation, Collector& collector);

}  // namespace cudals
