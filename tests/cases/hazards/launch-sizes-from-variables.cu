// about: sizes are followed through variables, members and arithmetic
__global__ void idle() {}

void run(int count, int most) {
  int side = 64;
  dim3 block;
  block.x = side;
  block.y = side / 2;
  idle<<<1, block>>>(); // expect-hazard[launch-size]
  block.y = 16;
  idle<<<1, block>>>(); // quiet
  idle<<<100 / 256, 256>>>(); // expect-hazard[launch-size]
  idle<<<1, dim3(1, 1, 128)>>>(); // expect-hazard[launch-size]
  idle<<<count, count>>>(); // quiet
  idle<<<1, 32, 64 * 1024>>>(); // expect-hazard[launch-size]
  idle<<<1, 32, 48 * 1024>>>(); // quiet
  int wanted = 2048;
  if (wanted <= most) idle<<<1, wanted>>>(); // quiet
  for (int threads = 2048; threads > most; threads /= 2) idle<<<1, threads / 2>>>(); // quiet
}
