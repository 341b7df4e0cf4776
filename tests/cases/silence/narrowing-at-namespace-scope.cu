// about: the host compiler rejects a narrowed constant outside functions too
const char table[] = {200, 300}; // expect-error[cpp-error]
int main() { return table[0]; }
