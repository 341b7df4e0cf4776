#pragma once

#include <deque>
#include <map>
#include <memory>

#include "server/workers/worker_process.h"

namespace cudals {

/// Fills the cache beside the checks, one prefix at a time.
class Precompiler {
 public:
  explicit Precompiler(boost::asio::io_context& loop) : loop_(loop) {}

  /// Replaces what this pass of this unit has asked for before.
  void request(const Job& job, std::vector<std::string> prefixes);
  /// Precompiles the toolkit for the job's flags, once so many passes with them have asked.
  void requestToolkit(const Job& job, unsigned worthFrom);

 private:
  struct Task {
    Job job;
    std::string prefix;
  };

  void startNext();

  boost::asio::io_context& loop_;
  std::deque<Task> tasks_;
  Task running_;
  std::map<std::string, unsigned> toolkitRequests_;
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace cudals
