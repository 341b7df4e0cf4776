#pragma once

#include <functional>
#include <memory>

#include <boost/asio/io_context.hpp>

#include "server/workers/wire.h"

namespace cudals {

/// A child process that runs one job. Destroying this object kills it.
///
/// The callbacks run on the event loop, never after destruction, and may destroy the object.
class WorkerProcess {
 public:
  WorkerProcess(boost::asio::io_context& loop, const Job& job, std::function<void(wire::Reply)> onReply,
                std::function<void()> onExit);
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  void send(const wire::Order& order);

 private:
  class Channel;
  std::shared_ptr<Channel> channel_;
};

}  // namespace cudals
