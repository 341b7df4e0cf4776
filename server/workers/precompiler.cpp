#include "server/workers/precompiler.h"

#include "analysis/project/toolkit/toolkit_job.h"

namespace cudals {

void Precompiler::request(const Job& job, std::vector<std::string> prefixes) {
  const auto isOutdated = [&](const Task& task) {
    return !task.prefix.empty() && task.job.settings.unit == job.settings.unit && task.job.pass == job.pass;
  };
  std::erase_if(tasks_, isOutdated);
  // The pass may have made the prefix itself by now, or have moved on to another.
  if (isOutdated(running_) && llvm::count(prefixes, running_.prefix) == 0) worker_.reset();
  for (std::string& prefix : prefixes) tasks_.push_back({job, std::move(prefix)});
  if (worker_ == nullptr) startNext();
}

void Precompiler::requestToolkit(const Job& job, unsigned worthFrom) {
  Job shared = toolkitJobOf(job);
  shared.settings.unit.clear();
  if (!job.settings.isCuda || ++toolkitRequests_[wire::encode(shared)] != worthFrom) return;
  tasks_.push_back({job, ""});
  if (worker_ == nullptr) startNext();
}

void Precompiler::startNext() {
  worker_.reset();
  if (tasks_.empty()) return;
  running_ = std::move(tasks_.front());
  tasks_.pop_front();
  worker_ = std::make_unique<WorkerProcess>(loop_, running_.job, [](const wire::Reply&) {}, [this] { startNext(); });
  worker_->send(wire::Precompile{running_.prefix});
}

}  // namespace cudals
