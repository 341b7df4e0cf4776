// about: any constant number is a bool template argument, and a cast zero is a null pointer
template <bool Checks>
__global__ void run(int* p) { *p = Checks; }
void keep(int, int*);
void start(int* p) { run<6 & 4><<<1, 1>>>(p); }
void none() { keep(1, (size_t)0); }
void square(int n) { int cells[n][n]; int (*rows)[n] = cells; rows[0][0] = 1; }
