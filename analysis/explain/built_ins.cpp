#include "analysis/explain/built_ins.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudals {

llvm::StringRef aboutBuiltIn(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("<<<",
            "Launches a kernel with `<<<grid, block, shared bytes, stream>>>`: how many blocks, how many threads in "
            "each, their dynamic shared memory, and the stream to queue it in. The last two may be left out. The host "
            "does not wait for the kernel.")
      .Case("threadIdx", "This thread's index in its block, from 0 to below `blockDim`.")
      .Case("blockIdx", "This block's index in the grid, from 0 to below `gridDim`.")
      .Case("blockDim", "The number of threads of a block in each dimension: the launch's second argument.")
      .Case("gridDim", "The number of blocks in each dimension: the launch's first argument.")
      .Case("warpSize", "The number of threads in a warp: 32, though not as a constant expression.")
      .StartsWith("__syncthreads",
                  "Waits until all threads of the block have come here, and shows them each other's earlier writes. "
                  "All of them must reach it.")
      .Case("__syncwarp",
            "Waits until the warp's threads in the mask have come here, and orders their memory accesses.")
      .StartsWith(
          "__threadfence",
          "Makes other threads see this thread's earlier writes before its later ones. It does not wait for them.")
      .StartsWith("__shfl", "Reads a value from another thread of the warp. All threads in the mask must call it.")
      .Cases({"__ballot_sync", "__any_sync", "__all_sync"},
             "Combines a condition over the warp's threads in the mask, all of which must call it.")
      .Case("__activemask", "The mask of the warp's threads that happen to be running together here.")
      .Case("__ldg", "Reads global memory through the read-only cache.")
      .Cases({"atomicAdd", "atomicSub", "atomicExch", "atomicMin", "atomicMax", "atomicInc", "atomicDec", "atomicCAS",
              "atomicAnd", "atomicOr", "atomicXor"},
             "Changes a word of global or shared memory in one indivisible step, and returns its old value.")
      .Case("__global__",
            "Marks a kernel: it is launched with `<<<...>>>`, and runs on the device once in each thread.")
      .Case("__device__", "Marks a function that is compiled for the device, or a variable in its global memory.")
      .Case("__host__", "Marks a function that is compiled for the host. Beside `__device__`, it is compiled for both.")
      .Case("__shared__", "Marks a variable of which each block has one copy, on the chip, while it runs.")
      .Case("__constant__",
            "Marks a variable in constant memory, which kernels read and the host writes with `cudaMemcpyToSymbol`.")
      .Case("__managed__", "Marks a variable that both the host and the device reach.")
      .Case(
          "__launch_bounds__",
          "Promises the most threads in a block, and optionally asks for a least number of blocks on a multiprocessor.")
      .Case("__CUDA_ARCH__", "The target, as 800 for sm_80. It is defined only while device code is compiled.")
      .Default("");
}

}  // namespace cudals
