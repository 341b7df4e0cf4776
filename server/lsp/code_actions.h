#pragma once

#include <functional>
#include <string>

#include "server/lsp/translator.h"
#include "server/lsp/workspace.h"

namespace cudals {

/// Answers `textDocument/codeAction`. `then` gets null if a text has changed meanwhile, as the edits would not fit it.
void findCodeActions(Workspace& workspace, Translator& translator, const std::string& file, const Json& params,
                     std::function<void(Json)> then);

}  // namespace cudals
