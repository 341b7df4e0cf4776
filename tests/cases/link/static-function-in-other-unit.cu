// about: the launcher is static in the unit that defines it
//--- blur.cu
static void launch_blur(float* image) { *image = 0; }
void keep(float* image) { launch_blur(image); }
//--- main.cu
void launch_blur(float* image);
int main() {
  launch_blur(nullptr); // expect-error[undefined-symbol]
}
