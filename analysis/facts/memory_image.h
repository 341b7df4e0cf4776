#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include "analysis/facts/flow.h"

namespace cudals {

/// The values in an object, by their paths from its start.
using Contents = std::vector<std::pair<std::string, Origin>>;

/// What holds of a value that is one of the two.
Origin either(const Origin& a, const Origin& b);

/// The address of a member or element.
Origin within(Origin address, llvm::StringRef member);

/// What is sure to be in memory at one point of a body. Copies are cheap until they change.
class MemoryImage {
 public:
  /// With `trustsArguments`, what an argument points to counts as unchanged until the body writes to it.
  explicit MemoryImage(bool trustsArguments) : trustsArguments_(trustsArguments) {}

  [[nodiscard]] Origin load(const Origin& address) const;
  [[nodiscard]] Contents contentsAt(const Origin& address) const;
  void write(Origin address, const Contents& contents);
  void forget(llvm::function_ref<bool(const Origin& address)> isAffected);
  /// Keeps what holds in both. Returns whether that is less.
  bool merge(const MemoryImage& other);

 private:
  struct ByAddress {
    bool operator()(const Origin& a, const Origin& b) const {
      return std::tie(a.kind, a.number, a.path, a.member) < std::tie(b.kind, b.number, b.path, b.member);
    }
  };
  using Cells = std::map<Origin, Origin, ByAddress>;

  void set(const Origin& address, const Origin& value);
  /// Those at and below an address.
  [[nodiscard]] std::vector<std::pair<Origin, Origin>> cellsAt(const Origin& address) const;

  bool trustsArguments_;
  std::shared_ptr<Cells> cells_ = std::make_shared<Cells>();
};

}  // namespace cudals
