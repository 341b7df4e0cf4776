// about: an extended lambda cannot be defined in a local class
// flags: --extended-lambda
void prepare() {
  struct Stage {
    void run() { auto nothing = [] __device__() {}; } // expect-error[extended-lambda]
  };
}
