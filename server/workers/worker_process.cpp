#include "server/workers/worker_process.h"

#include <array>
#include <optional>
#include <thread>

#include <boost/asio/post.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <boost/asio/write.hpp>
// Boost.Process 1.81 uses these three without including them.
#include <boost/optional.hpp>
#include <boost/type_traits/decay.hpp>
#include <boost/type_traits/is_convertible.hpp>
// This comment keeps them first.
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/stdio.hpp>
#include <llvm/Support/FileSystem.h>

#include "protocol/framing.h"

namespace cudals {

namespace asio = boost::asio;
namespace process = boost::process::v2;
using boost::system::error_code;

class WorkerProcess::Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(asio::io_context& loop, std::function<void(wire::Reply)> onReply, std::function<void()> onExit)
      : loop_(loop), input_(loop), output_(loop), onReply_(std::move(onReply)), onExit_(std::move(onExit)) {}

  void start() {
    static const std::string program = llvm::sys::fs::getMainExecutable("cudals", nullptr);
    try {
      process_.emplace(loop_, program, std::vector<std::string>{"worker"}, process::process_stdio{input_, output_, {}});
    } catch (const boost::system::system_error&) {
      asio::post(loop_, [self = shared_from_this()] { self->end(); });
      return;
    }
    read();
  }

  void send(const std::string& body) {
    queued_ += protocol::framed(body);
    if (writing_.empty()) write();
  }

  void close() {
    isClosed_ = true;
    error_code ignored;
    std::ignore = input_.close(ignored);
    std::ignore = output_.close(ignored);
    // The worker ends when its input does, but not one that is stopped. Waiting for its end takes milliseconds.
    std::thread([self = shared_from_this(), work = asio::make_work_guard(loop_)]() mutable {
      if (error_code failure; self->process_) self->process_->terminate(failure);
      const auto executor = work.get_executor();
      asio::post(executor, [self = std::move(self), work = std::move(work)] {});
    }).detach();
  }

 private:
  void write() {
    writing_ = std::exchange(queued_, {});
    if (writing_.empty()) return;
    asio::async_write(input_, asio::buffer(writing_), [self = shared_from_this()](error_code failure, std::size_t) {
      if (!failure) self->write();
    });
  }

  void read() {
    output_.async_read_some(asio::buffer(piece_), [self = shared_from_this()](error_code failure, std::size_t size) {
      if (failure || !self->deliver({self->piece_.data(), size})) {
        self->end();
      } else {
        self->read();
      }
    });
  }

  bool deliver(std::string_view bytes) {
    reader_.feed(bytes);
    while (const std::optional<protocol::Frame> frame = reader_.next()) {
      std::optional<wire::Reply> reply = wire::decodeReply(frame->body);
      if (isClosed_ || !reply) return false;
      onReply_(std::move(*reply));
    }
    return true;
  }

  void end() {
    if (!std::exchange(isClosed_, true)) onExit_();
  }

  asio::io_context& loop_;
  asio::writable_pipe input_;
  asio::readable_pipe output_;
  std::optional<process::process> process_;
  std::function<void(wire::Reply)> onReply_;
  std::function<void()> onExit_;
  protocol::FrameReader reader_;
  std::array<char, std::size_t{1} << 16U> piece_{};
  std::string queued_;
  std::string writing_;
  bool isClosed_ = false;
};

WorkerProcess::WorkerProcess(asio::io_context& loop, const Job& job, std::function<void(wire::Reply)> onReply,
                             std::function<void()> onExit)
    : channel_(std::make_shared<Channel>(loop, std::move(onReply), std::move(onExit))) {
  channel_->start();
  send(job);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only when no thread can be started
WorkerProcess::~WorkerProcess() { channel_->close(); }

void WorkerProcess::send(const wire::Order& order) { channel_->send(wire::encode(order)); }

}  // namespace cudals
