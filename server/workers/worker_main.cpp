#include "server/workers/worker_main.h"

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>

#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include "analysis/base/cache.h"
#include "analysis/base/text.h"
#include "analysis/driver/analyzer.h"
#include "protocol/standard_streams.h"
#include "server/workers/confinement.h"
#include "server/workers/wire.h"

namespace cudals {
namespace {

/// Clang recurses once for each level of nesting in the source.
constexpr unsigned stackBytes = 256U << 20U;

void send(const wire::Reply& reply) {
  static std::mutex mutex;
  const std::string body = wire::encode(reply);
  const std::scoped_lock lock(mutex);
  protocol::writeFrame(body);
}

class Inbox {
 public:
  /// Of the last update that has been taken.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  void put(wire::Order order) {
    const std::scoped_lock lock(mutex_);
    orders_.push_back(std::move(order));
    arrived_.notify_one();
  }
  wire::Order take() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !orders_.empty(); });
    wire::Order order = std::move(orders_.front());
    orders_.pop_front();
    if (const auto* update = std::get_if<wire::Update>(&order)) revision_ = update->revision;
    return order;
  }
  bool holdsUpdateOf(const std::string& file) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(orders_, [&](const wire::Order& order) {
      const auto* update = std::get_if<wire::Update>(&order);
      return update != nullptr && std::ranges::count(update->splices, file, &wire::Splice::file) != 0;
    });
  }

  bool isEmpty() {
    const std::scoped_lock lock(mutex_);
    return orders_.empty();
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<wire::Order> orders_;
  std::atomic<std::uint64_t> revision_ = 0;
};

/// Orders come first: text that is already out of date is never parsed, and a hover does not wait for templates.
class Worker {
 public:
  explicit Worker(Inbox& inbox) : inbox_(inbox), job_(std::get<Job>(inbox.take())), analyzer_(job_) {
    if (job_.urgency == Urgency::Background) llvm::set_thread_priority(llvm::ThreadPriority::Background);
  }

  [[noreturn]] void run() {
    for (;;) {
      if (owesReport_ && inbox_.isEmpty()) {
        advance();
      } else {
        std::visit([&](const auto& order) { obey(order); }, inbox_.take());
      }
    }
  }

 private:
  void obey(const Job& /*job*/) {}
  void obey(const wire::Pulse& /*pulse*/) {}

  void obey(const wire::Update& update) {
    for (const std::string& file : update.closed) texts_.erase(file);
    for (const wire::Splice& splice : update.splices) {
      std::shared_ptr<const std::string>& text = texts_[splice.file];
      std::string changed = text != nullptr ? *text : "";
      changed.replace(splice.offset, splice.removed, splice.inserted);
      text = std::make_shared<const std::string>(std::move(changed));
    }
    if (update.linkFaults) analyzer_.setLinkFaults(*update.linkFaults);
    revision_ = update.revision;
    isParsed_ = hasReportedEarly_ = false;
    owesReport_ = true;
  }

  void obey(const wire::Query& query) {
    using enum wire::Topic;
    const auto& [file, offset, end] = query.range;
    const bool completes = wire::completes(query.topic);
    // The server refuses other answers about a text that has moved on.
    if (query.topic != Fixes && !completes && inbox_.holdsUpdateOf(file)) {
      send(wire::Answer{query.id});
      return;
    }
    if (!completes || analyzer_.fullParses() == 0) parse();
    // The findings matter more than the colours, which editors ask for after each key.
    if (query.topic == Outline && owesReport_ && analyzer_.isComplete()) advance();
    wire::Answer answer{query.id};
    if (query.topic == Hover) answer.hover = analyzer_.hover(file, offset);
    if (query.topic == Fixes) answer.fixes = analyzer_.fixes(query.rule, query.range);
    if (query.topic == Outline) answer.outline = analyzer_.outline(file, std::nullopt);
    if (query.topic == Name) answer.outline = analyzer_.outline(file, offset);
    if (completes) answer.completion = analyzer_.completion(texts_, {file, offset, query.topic == Signatures});
    send(answer);
  }

  void obey(const wire::Precompile& order) {
    if (job_.urgency == Urgency::Live) llvm::set_thread_priority(llvm::ThreadPriority::Background);
    precompile(job_, order.prefix);
    std::_Exit(EXIT_SUCCESS);
  }

  void parse() {
    if (!std::exchange(isParsed_, true)) analyzer_.update(texts_);
  }

  void advance() {
    parse();
    if (job_.urgency == Urgency::Live && !analyzer_.isComplete() && !std::exchange(hasReportedEarly_, true))
      send(wire::Reported{revision_, analyzer_.report()});
    if (!analyzer_.complete([&] { return !inbox_.isEmpty(); })) return;
    send(wire::Reported{revision_, analyzer_.report(), memoryBytes()});
    owesReport_ = false;
    // As when the headers have come from the cache this time.
    if (mostHeapBytes_ > 2 * heapBytes_) {
      returnFreeMemory();
      mostHeapBytes_ = 0;
    }
    mostHeapBytes_ = std::max(mostHeapBytes_, heapBytes_);
  }

  /// Measured after each full parse and now and then, as that takes a while.
  std::uint64_t memoryBytes() {
    constexpr unsigned editsBetweenMeasurements = 64;
    // Stacks, the program's own pages and the mapped headers.
    constexpr std::uint64_t outsideHeap = std::uint64_t{48} << 20U;
    if (std::exchange(measuredParses_, analyzer_.fullParses()) != analyzer_.fullParses() ||
        revision_ % editsBetweenMeasurements == 0)
      heapBytes_ = llvm::sys::Process::GetMallocUsage();
    return heapBytes_ + heapBytes_ / 2 + outsideHeap;
  }

  Inbox& inbox_;
  Job job_;
  Analyzer analyzer_;
  Texts texts_;
  std::uint64_t revision_ = 0;
  unsigned measuredParses_ = 0;
  std::uint64_t heapBytes_ = 0;
  std::uint64_t mostHeapBytes_ = 0;
  bool isParsed_ = true;
  bool hasReportedEarly_ = false;
  bool owesReport_ = false;
};

}  // namespace

void runWorker() {
  const std::uint64_t mostBytes = bytesFromEnvironment("CUDALS_PARSE_MB", 6144);
  confineThisProcess(mostBytes + stackBytes, protocol::framed(wire::encode(wire::GaveUp{compose(
                                                 "the C++ parser needs more than {0} MiB for it", mostBytes >> 20U)})));
  Inbox inbox;
  protocol::readFramesInBackground(
      [&](const protocol::Frame& frame) {
        std::optional<wire::Order> order = wire::decodeOrder(frame.body);
        if (!order) std::_Exit(EXIT_FAILURE);
        if (std::holds_alternative<wire::Pulse>(*order)) {
          send(wire::Pulse{inbox.revision()});
        } else {
          inbox.put(std::move(*order));
        }
      },
      [] { std::_Exit(EXIT_SUCCESS); });
  llvm::thread(std::optional(stackBytes), [&] { Worker(inbox).run(); }).join();
  std::_Exit(EXIT_FAILURE);
}

}  // namespace cudals
