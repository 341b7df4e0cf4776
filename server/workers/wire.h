// The messages between the server and its workers. They travel as CBOR, which also carries text that is not UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/build/settings.h"
#include "analysis/report.h"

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

struct HoverQuery {
  std::uint64_t id = 0;
  std::string file;
  std::uint32_t offset = 0;
};

struct FixQuery {
  std::uint64_t id = 0;
  std::string rule;
  Range range;
};

struct Precompile {
  std::string prefix;
};

/// A worker's first message is its job.
using Order = std::variant<Job, Update, HoverQuery, FixQuery, Precompile>;

struct Reported {
  std::uint64_t revision = 0;
  Report report;
  std::uint64_t memoryBytes = 0;
};

struct Answer {
  std::uint64_t id = 0;
  std::optional<Hover> hover;
  std::vector<Fix> fixes;
};

using Reply = std::variant<Reported, Answer>;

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

std::string encode(const Record& record);
std::string encode(const Order& order);
std::string encode(const Reply& reply);
/// Nothing for bytes that `encode` did not write.
std::optional<Order> decodeOrder(std::string_view bytes);
std::optional<Reply> decodeReply(std::string_view bytes);
std::optional<Record> decodeRecord(std::string_view bytes);

}  // namespace cudals::wire
