#include "server/index/index.h"

#include <boost/asio/post.hpp>
#include <llvm/Support/Threading.h>

#include "analysis/base/files.h"

namespace cudals {

namespace asio = boost::asio;

namespace {

constexpr std::size_t mostParsesForListing = 8;

Texts differingFromDisk(Texts texts) {
  std::erase_if(texts, [](const auto& open) { return readFile(open.first) == *open.second; });
  return texts;
}

}  // namespace

Index::Index(const CheckerSetup& setup, ProjectOptions options, std::function<void()> onGrowth)
    : setup_(setup),
      onGrowth_(std::move(onGrowth)),
      queue_(setup, std::max(llvm::hardware_concurrency().compute_thread_count() / 2, 2U)),
      closedFiles_(setup, std::move(options)) {}

void Index::link(Texts texts, LinkedUnits units, std::function<void(const LinkFaults&)> then) {
  asio::post(thread_, [this, texts = std::move(texts), units = std::move(units), then = std::move(then)] {
    std::vector<ParseRequest> requests;
    LinkFaults faults = closedFiles_.link(texts, units, requests);
    Texts unsaved = requests.empty() ? Texts() : differingFromDisk(texts);
    asio::post(setup_.loop,
               [this, then, faults = std::move(faults), requests = std::move(requests), unsaved = std::move(unsaved)] {
                 for (const ParseRequest& request : requests) {
                   if (!awaitedByLink_.insert(request.unit.unit).second) continue;
                   run(request, unsaved, Urgency::Transient, [this, unit = request.unit.unit] {
                     awaitedByLink_.erase(unit);
                     onGrowth_();
                   });
                 }
                 then(faults);
               });
  });
}

void Index::findOutlines(Texts texts, std::string word, std::function<void(const Outlines&)> then) {
  asio::post(thread_, [this, texts = std::move(texts), word = std::move(word), then = std::move(then)] {
    std::vector<ParseRequest> requests;
    const auto found = std::make_shared<Outlines>(closedFiles_.outlines(texts, word, requests));
    // A list of all names is asked for at each key, and can do with a part.
    if (word.empty() && requests.size() > mostParsesForListing) requests.clear();

    asio::post(setup_.loop, [this, texts, word, then, found, requests = std::move(requests),
                             unsaved = differingFromDisk(texts)] {
      if (requests.empty()) then(*found);
      const auto lookAgain = [this, texts, word, then, found, left = std::make_shared<std::size_t>(requests.size())] {
        if (--*left != 0) return;
        asio::post(thread_, [this, texts, word, then, found] {
          std::vector<ParseRequest> hopeless;
          *found = closedFiles_.outlines(texts, word, hopeless);
          asio::post(setup_.loop, [then, found] { then(*found); });
        });
      };
      for (const ParseRequest& request : requests) run(request, unsaved, Urgency::Transient, lookAgain);
    });
  });
}

void Index::growInBackground() {
  if (std::exchange(isGrowing_, true)) return;
  asio::post(thread_, [this] {
    std::optional<ParseRequest> next = closedFiles_.visitNext();
    asio::post(setup_.loop,
               [this, next = std::move(next), visited = closedFiles_.visited(), all = closedFiles_.units().size()] {
                 isGrowing_ = next.has_value();
                 progress_ = next || visited < all ? std::optional(std::pair(visited - 1, all)) : std::nullopt;
                 if (next) {
                   run(*next, {}, Urgency::Background, [this] { isGrowing_ = false; });
                 } else if (visited < all) {
                   growInBackground();
                 }
               });
  });
}

void Index::forgetBuildDescriptions() {
  asio::post(thread_, [this] { closedFiles_.forgetBuildDescriptions(); });
}

void Index::run(ParseRequest request, Texts unsaved, Urgency urgency, std::function<void()> then) {
  auto keep = [this, request, unsaved, then = std::move(then),
               start = std::chrono::system_clock::now()](UnitResult result) {
    asio::post(thread_, [this, request, unsaved, then, start, result = std::move(result)]() mutable {
      if (!isOvertaken(result, start)) closedFiles_.keep(request, unsaved, std::move(result));
      asio::post(setup_.loop, then);
    });
  };
  queue_.add({{std::move(request.unit)},
              std::move(unsaved),
              urgency,
              /*wantsFixes=*/false,
              std::move(request.filesToOutline),
              std::move(keep)});
}

}  // namespace cudals
