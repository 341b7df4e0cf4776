// about: nvcc does not check the constructor of an argument, whose stand-in on the host ends the process
struct Word { __device__ Word(unsigned) {} };
void take(Word) {}
int main() { take(1); } // expect-hazard[unchecked-device-call]
