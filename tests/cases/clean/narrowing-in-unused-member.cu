// about: the host compiler sees a narrowing in a template only when it instantiates it
template <class T>
struct Pool {
  unsigned long most() const { return size_t{-1}; }
};
Pool<int> pool;
