// about: the pragma holds for a defaulted constructor that another defaulted one calls
struct Host { Host(); };
template <class T>
struct Leaf {
#pragma nv_exec_check_disable
  Leaf() = default;
 private:
  T value;
};
template <class T> struct Base : Leaf<T> { Base() = default; private: int size; };
template <class T> struct Tuple { __host__ __device__ Tuple() : base{} {} Base<T> base; };
void make() { Tuple<Host> tuple; }
