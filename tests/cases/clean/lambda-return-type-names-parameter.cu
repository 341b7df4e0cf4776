// about: such a return type is not preserved for the host
// flags: --extended-lambda
void run() {
  auto same = [] __device__(char c) -> decltype(c) { return c; };
  static_assert(!__nv_is_extended_device_lambda_with_preserved_return_type(decltype(same)));
}
