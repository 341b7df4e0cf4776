#pragma once

#include <optional>

#include <clang/AST/Expr.h>

#include "analysis/facts/program.h"

namespace cudals {

struct AsmParts {
  clang::SourceLocation keyword;
  llvm::StringRef code;
  llvm::SmallVector<std::pair<llvm::StringRef, const clang::Expr*>> operands;
};

/// Recognises an `asm` statement, be it plain or in the form that Dialect gives one with operands.
std::optional<AsmParts> asmPartsOf(const clang::Stmt& statement);

AsmStatement describeAsm(const AsmParts& parts, Circumstances when, const clang::ASTContext& context);

}  // namespace cudals
