// The messages between the server and its workers. They travel as CBOR, which also carries text that is not UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/model/completion.h"
#include "analysis/model/report.h"
#include "analysis/project/settings.h"

namespace cudals::wire {

/// One contiguous change of a text.
struct Splice {
  std::string file;
  std::uint32_t offset = 0;
  std::uint32_t removed = 0;
  std::string inserted;
};

/// The smallest splice that turns `before` into `after`.
Splice spliceBetween(const std::string& file, std::string_view before, std::string_view after);

struct Update {
  std::uint64_t revision = 0;
  /// A file that the worker does not have yet starts out empty.
  std::vector<Splice> splices;
  std::vector<std::string> closed;
  /// Absent when they stay as they are.
  std::optional<std::vector<LinkFault>> linkFaults;
};

enum class Topic : std::uint8_t { Hover, Fixes, Outline, Name, Candidates, Signatures };

inline bool completes(Topic topic) { return topic == Topic::Candidates || topic == Topic::Signatures; }

struct Query {
  Topic topic = Topic::Hover;
  Range range;
  /// For fixes, that of the finding.
  std::string rule;
  std::uint64_t id = 0;
};

struct Precompile {
  std::string prefix;
};

/// The server sends it while it waits, and the worker sends it back at once.
struct Pulse {
  /// In the answer, that of the text which the worker is busy with.
  std::uint64_t revision = 0;
};

/// A worker's first message is its job.
using Order = std::variant<Job, Update, Query, Precompile, Pulse>;

struct Reported {
  std::uint64_t revision = 0;
  Report report;
  std::uint64_t memoryBytes = 0;
};

struct Answer {
  std::uint64_t id = 0;
  std::optional<Hover> hover;
  std::vector<Fix> fixes;
  std::optional<Outline> outline;
  Completion completion;
};

/// A worker's last message.
struct GaveUp {
  std::string cause;
};

using Reply = std::variant<Reported, Answer, Pulse, GaveUp>;

/// A unit's result as the cache keeps it.
struct Record {
  std::vector<Finding> findings;
  Linkage linkage;
  /// Paths, with a NUL between them.
  std::string inputs;
  std::string libraryInputs;
  /// Of all inputs.
  std::uint64_t fingerprint = 0;
};

/// What the cache holds.
using Stored = std::variant<Record, Outline>;

std::string encode(const Stored& stored);
std::string encode(const Order& order);
std::string encode(const Reply& reply);
/// Nothing for bytes that `encode` did not write.
std::optional<Order> decodeOrder(std::string_view bytes);
std::optional<Reply> decodeReply(std::string_view bytes);
std::optional<Stored> decodeStored(std::string_view bytes);

}  // namespace cudals::wire
