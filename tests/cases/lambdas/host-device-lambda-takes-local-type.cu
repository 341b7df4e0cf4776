// about: the host's wrapper has to name the types of the parameters
// flags: --extended-lambda
void run() {
  struct Local {};
  auto onDevice = [] __device__(Local) {};
  auto onBoth = [] __host__ __device__(Local) {}; // expect-error[extended-lambda]
}
