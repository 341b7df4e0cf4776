// about: the host compiler rejects a return without a value, and a truncated pointer outside functions
int count() { return; } // expect-error[cpp-error]
int cell;
int place = (int)&cell; // expect-error[cpp-error]
