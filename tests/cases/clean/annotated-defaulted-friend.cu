// about: only on a defaulted member is the annotation ignored
// flags: -std=c++20
struct Key { int x; __host__ __device__ friend bool operator==(const Key&, const Key&) = default; };
