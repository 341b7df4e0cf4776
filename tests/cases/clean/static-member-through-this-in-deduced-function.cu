// about: such a function can be called more than once
template <class K> struct Table {
  static constexpr bool hasPayload = sizeof(K) > 4;
  int a, b;
  __host__ __device__ constexpr Table(K v) : a{this->key(v)}, b{this->key(v)} {}
  template <class V> __host__ __device__ constexpr const auto& key(const V& v) const {
    if constexpr (this->hasPayload) return v.first; else return v;
  }
};
int first() { return Table<int>(1).a; }
