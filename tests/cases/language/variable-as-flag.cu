// about: a variable is no template argument, and a cast one is no null pointer
template <bool Checks>
__global__ void run(int* p) { *p = Checks; }
void keep(int, int*);
void start(int* p, int checks) { run<checks><<<1, 1>>>(p); } // expect-error[overload]
void one() { keep(1, (size_t)1); } // expect-error[overload]
