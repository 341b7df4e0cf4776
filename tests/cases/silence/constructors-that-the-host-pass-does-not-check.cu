// about: nvcc checks a device constructor in host code only for a local, for new, and where its type is called
struct Word { __device__ Word(unsigned) {} };
void take(Word);
inline Word converts() { take(1); return 1; }
inline void lists() { Word many[] = {1, 2}; (void)Word{1}; }
struct Derived : Word { Word member; Derived() : Word(1), member(2) {} };
inline void local() { Word word = 1; } // expect-error[device-call-in-host-code]
inline void named() { take(Word(1)); } // expect-error[device-call-in-host-code]
inline void allocated() { new Word(1); } // expect-error[device-call-in-host-code]
