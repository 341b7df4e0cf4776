// about: with -std, GNU's macros and __int128 traits are gone, but typeof stays
// flags: -std=c++17
#include <functional>
template <> struct std::hash<__int128> { size_t operator()(__int128 x) const { return x; } };
int count() { int linux = 1; typeof(linux) unix = 2; return linux + unix; }
