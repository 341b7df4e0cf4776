// about: the declaration gets the extern "C" of the definition
// fixable
//--- blur.cpp
extern "C" void blur(float* image) { *image = 0; }
//--- main.cu
void blur(float* image);
int main() {
  blur(nullptr); // expect-error[undefined-symbol]
}
