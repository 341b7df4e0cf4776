// about: an extended lambda cannot capture a variable of a local type
// flags: --extended-lambda
void prepare() {
  struct Settings { int width; } settings{4};
  auto width = [settings] __device__() { return settings.width; }; // expect-error[extended-lambda-capture]
}
