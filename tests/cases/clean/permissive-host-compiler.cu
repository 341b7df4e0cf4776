// about: the host compiler's -fpermissive and -Wno-narrowing count
// flags: -Xcompiler -fpermissive,-Wno-narrowing
struct Filter {
  static const float gain = 2;
  int Filter::taps();
};
int address(int* p) { return (int)p; }
char bright() { char pixel[] = {200}; return pixel[0]; }
