#include "analysis/frontend/internals/brace_guard.h"

namespace cudals {

using namespace clang;

void BraceGuard::protect(Parser& parser) {
  // One for each part of a `for`.
  constexpr unsigned mostUses = 4;
  auto& current = const_cast<Token&>(parser.getCurToken());
  if (current.isNot(tok::r_brace) || !current.isAtStartOfLine()) return;
  if (std::exchange(brace_, current.getLocation()) != current.getLocation()) uses_ = 0;
  if (++uses_ > mostUses) return;
  parser.getPreprocessor().EnterToken(current, /*IsReinject=*/true);
  current.setKind(tok::semi);
}

}  // namespace cudals
