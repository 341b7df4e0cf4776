// about: a launch takes its dimensions as braced lists, and shifts and templates between its brackets
template <typename T> struct Size { static const int value = 1; };
__global__ void touch(int) {}

void run(int n) {
  touch<<<{1, 2}, {3, 4, 5}>>>(1);
  touch<<<{}, 1, {}, {}>>>(1);
  touch<<<Size<Size<int>>::value, n >> 1>>>(n >> 1);
}
