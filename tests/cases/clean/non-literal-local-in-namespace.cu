// about: a constexpr template with a local of a non-literal type can be called inside its namespace
namespace timing {
struct Clock { Clock() {} };
template <class T>
constexpr T timed(T value) { Clock clock; return value; }
int run(int x) { return timed(x); }
}
