#include "server/workers/unit_queue.h"

#include <boost/asio/post.hpp>

#include "analysis/base/files.h"

namespace cudals {

void UnitQueue::add(Task task) {
  waiting_.push_back(std::move(task));
  advanceLater();
}

void UnitQueue::advanceLater() {
  boost::asio::post(setup_.loop, [this] { advance(); });
}

void UnitQueue::advance() {
  running_.remove_if([](Running& each) {
    if (!each.result || each.missingAnswers != 0) return false;
    each.task.then(std::move(*each.result));
    return true;
  });
  const auto busy = [&] {
    std::size_t passes = 0;
    for (const Running& each : running_) {
      if (each.task.urgency != Urgency::Background) passes += std::max<std::size_t>(each.checker->busyPasses(), 1);
    }
    return passes;
  };
  for (; !waiting_.empty() && busy() < jobs_; waiting_.pop_front()) start(std::move(waiting_.front()));
}

void UnitQueue::start(Task task) {
  Running& running = running_.emplace_back(std::move(task));
  const UnitOrder& order = running.task.order;
  running.checker =
      std::make_unique<UnitChecker>(setup_, order.unit, running.task.urgency, [this, &running] { reported(running); });
  Texts texts = running.task.unsaved;
  for (const std::string& file : llvm::concat<const std::string>(llvm::ArrayRef(order.unit.unit), order.headers)) {
    if (auto text = readFile(file)) texts.try_emplace(file, std::make_shared<const std::string>(std::move(*text)));
  }
  running.checker->update(texts, order.faults);
  // A core that would stand idle need not wait to be called for.
  if (running_.size() + waiting_.size() <= jobs_ && running.task.urgency != Urgency::Background)
    running.checker->startAhead();
}

void UnitQueue::reported(Running& running) {
  advanceLater();
  UnitChecker& checker = *running.checker;
  if (!checker.isComplete() || running.result) return;
  UnitResult& result = running.result.emplace(UnitResult{.findings = checker.findings(),
                                                         .linkage = checker.linkage(),
                                                         .inputs = checker.inputs(),
                                                         .libraryInputs = checker.libraryInputs(),
                                                         .targets = checker.targets()});
  for (const std::string& file : running.task.filesToOutline) {
    ++running.missingAnswers;
    checker.outline(file, [this, &running, &result, file](std::optional<Outline> outline) {
      if (outline) result.outlines[file] = std::move(*outline);
      --running.missingAnswers;
      advanceLater();
    });
  }
  result.fixes.resize(result.findings.size());
  for (const auto& [index, finding] : llvm::enumerate(result.findings)) {
    if (!running.task.wantsFixes || finding.severity == Severity::Information) continue;
    ++running.missingAnswers;
    checker.fixes(finding, [this, &running, &slot = result.fixes[index]](std::vector<Fix> fixes) {
      slot = std::move(fixes);
      --running.missingAnswers;
      advanceLater();
    });
  }
}

}  // namespace cudals
