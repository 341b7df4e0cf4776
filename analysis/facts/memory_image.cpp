#include "analysis/facts/memory_image.h"

namespace cudals {
namespace {

using Kind = Origin::Kind;

bool isTracked(const Origin& address) {
  return address.kind >= Kind::Parameter && !llvm::StringRef(address.member).contains('[');
}

}  // namespace

Origin either(const Origin& a, const Origin& b) {
  if (a == b) return a;
  Origin both = a.kind == Kind::Nothing ? b : a;
  if (a.kind != Kind::Nothing && b.kind != Kind::Nothing) {
    if (!a.isSameObject(b) && (a.kind != b.kind || a.kind < Kind::Device)) return {};
    if (!a.isSameObject(b) || a.member != b.member) both.member = "[]";
  }
  both.isOptional = both.kind != Kind::Unknown && (a.isOptional || b.isOptional || a.kind != b.kind);
  return both;
}

Origin within(Origin address, llvm::StringRef member) {
  if (isTracked(address)) address.member += member;
  return address;
}

Origin MemoryImage::load(const Origin& address) const {
  if (!isTracked(address)) return {};
  // A whole object may be a copy of an argument, and then so are its members.
  for (Origin outer = address;; outer.member.resize(llvm::StringRef(outer.member).drop_back().rfind('.') + 1)) {
    if (const auto cell = cells_->find(outer); cell != cells_->end()) {
      const Origin& value = cell->second;
      if (outer.member.size() == address.member.size()) return value;
      return value.kind == Kind::Parameter
                 ? Origin{value.kind, value.number, value.path + address.member.substr(outer.member.size())}
                 : Origin();
    }
    if (outer.member.empty()) break;
  }
  return trustsArguments_ && address.kind == Kind::Parameter
             ? Origin{address.kind, address.number, address.path + '*' + address.member}
             : Origin();
}

std::vector<std::pair<Origin, Origin>> MemoryImage::cellsAt(const Origin& address) const {
  std::vector<std::pair<Origin, Origin>> cells;
  for (auto cell = cells_->lower_bound(address);
       cell != cells_->end() && cell->first.isSameObject(address) && cell->first.member.starts_with(address.member);
       ++cell)
    cells.emplace_back(*cell);
  return cells;
}

Contents MemoryImage::contentsAt(const Origin& address) const {
  Contents contents;
  for (const auto& [inner, value] : cellsAt(address)) {
    if (inner.member != address.member) contents.emplace_back(inner.member.substr(address.member.size()), value);
  }
  if (contents.empty()) contents.emplace_back("", load(address));
  return contents;
}

void MemoryImage::set(const Origin& address, const Origin& value) {
  if (!isTracked(address) || load(address) == value) return;
  if (cells_.use_count() > 1) cells_ = std::make_shared<Cells>(*cells_);
  (*cells_)[address] = value;
}

void MemoryImage::write(Origin address, const Contents& contents) {
  const std::size_t element = address.member.find('[');
  if (element != std::string::npos) address.member.resize(element);
  set(address, {});
  for (const auto& [inner, value] : cellsAt(address)) set(inner, {});
  if (element != std::string::npos) return;
  for (const auto& [member, value] : contents) set(within(address, member), value);
}

void MemoryImage::forget(llvm::function_ref<bool(const Origin&)> isAffected) {
  std::vector<Origin> affected;
  for (const auto& [address, value] : *cells_) {
    if (value.kind != Kind::Unknown && isAffected(address)) affected.push_back(address);
  }
  for (const Origin& address : affected) set(address, {});
}

bool MemoryImage::merge(const MemoryImage& other) {
  if (cells_ == other.cells_) return false;
  std::vector<std::pair<Origin, Origin>> changes;
  for (const Cells* cells : {cells_.get(), other.cells_.get()}) {
    for (const auto& [address, value] : *cells) {
      const Origin mine = load(address);
      if (Origin both = either(mine, other.load(address)); both != mine) changes.emplace_back(address, std::move(both));
    }
  }
  for (const auto& [address, value] : changes) set(address, value);
  return !changes.empty();
}

}  // namespace cudals
