// about: nvcc folds a const float into a constexpr one, and still rejects the host call behind it
__global__ void scale(float* out) {
  const float half = 0.5f;
  constexpr float whole = half * 2;
  *out = whole + rand(); // expect-error[host-call-in-device-code]
}
