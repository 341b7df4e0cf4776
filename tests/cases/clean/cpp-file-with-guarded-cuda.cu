// about: a .cpp file sees only the host's part of a header
//--- ramp.h
#include <cuda_runtime.h>
#ifdef __CUDACC__
inline void launch(void (*kernel)()) { kernel<<<1, 1>>>(); }
#endif
template <class T> struct Box {};
template <class T> int operator<<(Box<T>, int);
template <> int operator<< <>(Box<int>, int);
//--- main.cpp
#include "ramp.h" // quiet
int main() { return 0; }
