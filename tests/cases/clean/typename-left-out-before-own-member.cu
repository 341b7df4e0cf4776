// about: nvcc looks a member's return type up in its class
template <class T> struct List {
  using Size = int;
  Size size() const;
};
template <class T> List<T>::Size List<T>::size() const { return 0; }
int count() { return List<int>().size(); }
