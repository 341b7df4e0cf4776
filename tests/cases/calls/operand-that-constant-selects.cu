// about: the operand that a constant selects is checked, and so is a statement that it rules out
int slow(int x);
template <bool IsFast>
__device__ int pick(int x) { return IsFast ? x : slow(x); } // expect-error[host-call-in-device-code]
__global__ void run(int* p) {
  *p = pick<false>(*p);
  *p = *p > 0 && false && slow(2); // expect-error[host-call-in-device-code]
  if (false) *p = slow(1); // expect-error[host-call-in-device-code]
}
