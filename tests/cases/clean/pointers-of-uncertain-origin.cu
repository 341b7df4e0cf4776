// about: memory that may be managed, pinned or the device's is no hazard
#include <cstdio>
#include <cstdlib>
#include <cstring>
__global__ void clear(float* p) { p[threadIdx.x] = 0; }
__global__ void show(const float* p) { printf("%p\n", p); }
void allocate(float** p);
void prepare(float* p);
float* global;
void replaceGlobal() { cudaMallocManaged(&global, 32); }
void onEitherSide(float* p, bool onDevice) { if (onDevice) clear<<<1, 8>>>(p); else memset(p, 0, 32); }
struct Managed {
  float cell;
  void* operator new(size_t bytes) { void* p; cudaMallocManaged(&p, bytes); return p; }
};

void run(bool onDevice) {
  float local[8], *device, *chosen = local, *outer = local, *aliased = local, *caught = local;
  cudaMalloc(&device, 32);
  if (onDevice) chosen = device;
  if (onDevice) clear<<<1, 8>>>(chosen); else chosen[0] = 0;
  allocate(&outer);
  clear<<<1, 8>>>(outer);
  float** alias = onDevice ? &aliased : &outer;
  cudaMallocManaged(alias, 32);
  clear<<<1, 8>>>(aliased);
  cudaMalloc(&global, 32);
  replaceGlobal();
  global[0] = 0;
  onEitherSide(local, false);
  onEitherSide(device, true);
  show<<<1, 1>>>(local);
  float* prepared = (float*)malloc(32);
  prepare(prepared);
  clear<<<1, 8>>>(prepared);
  clear<<<1, 1>>>(&(new Managed)->cell);
  auto swap = [&] { caught = device; };
  swap();
  clear<<<1, 8>>>(caught);
  printf("%zu %p\n", sizeof(*device), &device[4]);
}
