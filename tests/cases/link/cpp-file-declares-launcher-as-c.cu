// about: a .cpp file declares as extern "C" a launcher that is C++
//--- blur.cu
void launch_blur(float* image) { *image = 0; }
//--- main.cpp
extern "C" void launch_blur(float* image);
int main() {
  launch_blur(nullptr); // expect-error[undefined-symbol]
}
