#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace cudals {

void printRuleList(llvm::raw_ostream& out);
/// Returns false if there is no such rule.
bool printRule(llvm::StringRef id, llvm::raw_ostream& out);
/// The whole of docs/rules.md.
void printRuleReference(llvm::raw_ostream& out);

}  // namespace cudals
