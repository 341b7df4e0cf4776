// about: a lambda in a kernel template reads constants that depend on the template's parameter
template <class T>
__global__ void half_size(T* p) {
  const float size = sizeof(T) * .5f;
  const int word = sizeof(sizeof(T));
  *p = [] { return size + word; }();
}
void run(int* p) { half_size<<<1, 1>>>(p); }
