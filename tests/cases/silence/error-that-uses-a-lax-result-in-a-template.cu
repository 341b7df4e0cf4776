// about: in a template too, a fault may use the result of a lax conversion, or share its statement
int onHost(float);
__device__ float head(const float** rows) { return **rows; }
template <class T> __global__ void gather(T** rows, T* out) {
  const T** read = rows;
  out[0] = onHost(**read); // expect-error[host-call-in-device-code]
  auto value = head(rows);
  out[1] = onHost(value); // expect-error[host-call-in-device-code]
  out[2] = (int)out + onHost(1); // expect-error[host-call-in-device-code]
}
void run(float** rows, float* out) { gather<<<1, 1>>>(rows, out); }
