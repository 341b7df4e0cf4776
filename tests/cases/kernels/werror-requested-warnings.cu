// about: -Werror turns on the warnings that it names
// flags: --extended-lambda -Werror missing-launch-bounds,ext-lambda-captures-this
__global__ void clear(int* flag) { *flag = 0; } // expect-error[requested-warning]

struct Field {
  int width;
  void prepare() { auto get = [=] __device__() { return width; }; } // expect-error[requested-warning]
};
