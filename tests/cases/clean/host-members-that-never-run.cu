// about: a virtual destructor, an empty constructor of a static, and the object of a folded call need no device side
// flags: -w
struct Shape { virtual ~Shape() {} };
__global__ void release(Shape* shape) { delete shape; }

struct Counter { Counter() {} int count; };
__global__ void count(int* p) { static Counter counter; *p = counter.count++; }

struct One { __host__ __device__ constexpr int operator()() const { return 1; } };
One one;
__global__ void read(int* p) { *p = one(); }
