// about: the host compiler wants a const float captured
float onHost() {
  const float gain = 2;
  return [] { return gain; }(); // expect-error[cpp-error]
}
