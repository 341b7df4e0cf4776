#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "server/workers/worker_process.h"

namespace cudals {

/// Fills the cache in the background, one prefix at a time.
class Precompiler {
 public:
  explicit Precompiler(boost::asio::io_context& loop) : loop_(loop) {}

  /// Replaces what this pass of this unit has asked for before.
  void request(const Job& job, std::vector<std::string> prefixes);

 private:
  struct Task {
    Job job;
    std::string prefix;
  };

  void startNext();

  boost::asio::io_context& loop_;
  std::deque<Task> tasks_;
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace cudals
