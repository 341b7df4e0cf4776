#include "protocol/standard_streams.h"

#include <thread>
#include <vector>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

namespace cudals::protocol {

void readFramesInBackground(std::function<void(Frame)> onFrame, std::function<void()> onEnd) {
  // NOLINTBEGIN(bugprone-unused-return-value): a stream that cannot be switched fails at its first use
  llvm::sys::ChangeStdinToBinary();
  llvm::sys::ChangeStdoutToBinary();
  // NOLINTEND(bugprone-unused-return-value)
  std::thread([onFrame = std::move(onFrame), onEnd = std::move(onEnd)] {
    FrameReader reader;
    std::vector<char> piece(std::size_t{1} << 16U);
    for (;;) {
      const std::size_t size =
          llvm::expectedToOptional(llvm::sys::fs::readNativeFile(llvm::sys::fs::getStdinHandle(), piece)).value_or(0);
      if (size == 0) break;
      reader.feed({piece.data(), size});
      while (std::optional<Frame> frame = reader.next()) onFrame(std::move(*frame));
    }
    onEnd();
  }).detach();
}

void writeFrame(std::string_view body) {
  llvm::outs() << framed(body);
  llvm::outs().flush();
  // If the peer is gone, the end of standard input says so too.
  llvm::outs().clear_error();
}

}  // namespace cudals::protocol
