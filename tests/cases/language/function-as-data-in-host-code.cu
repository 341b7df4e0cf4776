// about: the host compiler takes no function for a void pointer
void step() {}
void keep(const void*) {}
void passed() { keep(step); } // expect-error[overload]
