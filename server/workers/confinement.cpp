#include "server/workers/confinement.h"

#ifdef __linux__
#include <csignal>
#include <cstdlib>
#include <malloc.h>
#include <new>
#include <tuple>
#include <unistd.h>

#include <llvm/Support/Compiler.h>
#include <llvm/Support/ErrorHandling.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#endif

namespace cudals {

void returnFreeMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void confineThisProcess([[maybe_unused]] std::uint64_t bytes, [[maybe_unused]] const std::string& lastFrame) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  static const std::string frame = lastFrame;
  static constexpr auto giveUp = [] {
    std::ignore = write(STDOUT_FILENO, frame.data(), frame.size());
    std::_Exit(EXIT_FAILURE);
  };
  std::set_new_handler(giveUp);
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { giveUp(); });
  // AddressSanitizer reserves terabytes.
  const rlimit limit{bytes, bytes};
  if (LLVM_ADDRESS_SANITIZER_BUILD == 0) setrlimit(RLIMIT_DATA, &limit);
#endif
}

}  // namespace cudals
