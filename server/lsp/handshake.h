#pragma once

#include <map>
#include <string>

#include "analysis/project/project.h"
#include "protocol/json_rpc.h"
#include "protocol/positions.h"

namespace cudals {

using protocol::Json;

struct ClientAbilities {
  protocol::Encoding encoding = protocol::Encoding::Utf16;
  bool relatedInformation = false;
  bool markdown = false;
  bool documentChanges = false;
  bool progress = false;
  bool symbolTrees = false;
  bool labelDetails = false;
  bool labelOffsets = false;
  bool actionKinds = false;
  bool refreshesTokens = false;
  bool refreshesHints = false;
  /// The workspace folders as the client spells them, by real path.
  std::map<std::string, std::string> folders;
};

/// What a client's `initialize` request settles.
struct Handshake {
  explicit Handshake(const Json& params);

  ClientAbilities client;
  ProjectOptions project;
  Json result;
};

}  // namespace cudals
