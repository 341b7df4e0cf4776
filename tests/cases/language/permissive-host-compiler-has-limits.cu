// about: -fpermissive does not excuse what nvcc's own front end rejects
// flags: -Xcompiler -fpermissive
void none() { return 1; } // expect-error[cpp-error]
