#include "server/lsp/unit_pool.h"

#include <boost/asio/post.hpp>
#include <llvm/Support/Threading.h>

#include "analysis/base/cache.h"

namespace cudals {
namespace {

/// Taken for a unit that is being parsed.
constexpr std::uint64_t usualUnitBytes = std::uint64_t{256} << 20U;

std::vector<OpenUnit*> latestFirst(UnitPool::Units& units) {
  auto order = llvm::to_vector(llvm::make_pointer_range(llvm::make_second_range(units)));
  llvm::sort(order, [](const OpenUnit* a, const OpenUnit* b) { return a->usedAt > b->usedAt; });
  return {order.begin(), order.end()};
}

}  // namespace

UnitPool::UnitPool(const CheckerSetup& setup, const Texts& texts, std::function<void(OpenUnit&)> onReport)
    : setup_(setup),
      texts_(texts),
      onReport_(std::move(onReport)),
      budgetBytes_(bytesFromEnvironment("CUDALS_MEMORY_MB", 2048)),
      mostBusy_(std::clamp<std::uint64_t>(budgetBytes_ / usualUnitBytes / 2, 1,
                                          llvm::hardware_concurrency().compute_thread_count())) {}

void UnitPool::keepOnly(const std::vector<const BuildSettings*>& wanted) {
  std::erase_if(units_, [&](const auto& unit) {
    return llvm::none_of(wanted, [&](const BuildSettings* each) { return *each == unit.second.checker->settings(); });
  });
  for (const BuildSettings* settings : wanted) {
    OpenUnit& unit = units_[settings->unit];
    if (unit.checker != nullptr) continue;
    unit.usedAt = ++uses_;
    unit.checker = std::make_unique<UnitChecker>(setup_, *settings, Urgency::Live, [this, &unit] {
      onReport_(unit);
      if (unit.checker->isComplete()) boost::asio::post(setup_.loop, [this] { schedule(); });
    });
  }
  schedule();
}

void UnitPool::outdate(OpenUnit& unit) {
  unit.isBehind = true;
  boost::asio::post(setup_.loop, [this] { schedule(); });
}

void UnitPool::use(OpenUnit& unit) {
  unit.usedAt = ++uses_;
  if (unit.isBehind) start(unit);
}

void UnitPool::start(OpenUnit& unit) {
  unit.isBehind = unit.isWanted = false;
  unit.checker->update(texts_, unit.linkFaults);
}

void UnitPool::schedule() {
  std::size_t busy = llvm::count_if(units_, [](const auto& each) { return each.second.checker->hasBusyWorker(); });
  for (OpenUnit* unit : latestFirst(units_)) {
    const bool isBusy = unit->checker->hasBusyWorker();
    // A unit without workers would take another's, and at the next key have to give them back.
    if (!unit->isBehind || (!isBusy && (busy >= mostBusy_ || (!unit->isWanted && unit->checker->memoryBytes() == 0))))
      continue;
    start(*unit);
    busy += isBusy ? 0 : 1;
  }
  keepWithinBudget();
}

void UnitPool::keepWithinBudget() {
  const std::vector<OpenUnit*> order = latestFirst(units_);
  const auto bytesOf = [](const OpenUnit* unit) {
    return unit->checker->memoryBytes() + (unit->checker->hasBusyWorker() ? usualUnitBytes : 0);
  };
  std::uint64_t bytes = 0;
  for (const OpenUnit* unit : order) bytes += bytesOf(unit);
  for (OpenUnit* unit : llvm::reverse(order)) {
    if (bytes <= budgetBytes_ || unit == order.front()) break;
    if (unit->checker->hasBusyWorker()) continue;
    bytes -= bytesOf(unit);
    unit->checker->release();
  }
}

bool UnitPool::catchUp() {
  if (llvm::any_of(units_, [](const auto& each) { return each.second.checker->hasBusyWorker(); })) return true;
  const std::vector<OpenUnit*> order = latestFirst(units_);
  const auto due =
      llvm::find_if(order, [](const OpenUnit* unit) { return unit->isBehind || !unit->checker->isConfirmed(); });
  if (due == order.end()) return false;
  if ((*due)->isBehind) start(**due);
  (*due)->checker->confirm();
  keepWithinBudget();
  return true;
}

bool UnitPool::isComplete() const {
  return llvm::all_of(units_, [](const auto& each) { return each.second.isComplete(); });
}

}  // namespace cudals
