// about: overloads that differ in one number are ambiguous wherever they are called
struct View {
  View(const float*, int);
  View(const float*, size_t);
  float scaled(float);
  float scaled(double);
};
View* make(float* p, unsigned n) { return new View(p, n); } // expect-error[cpp-error]
template <class T>
auto unit(T* view) { return view->scaled(1); } // expect-error[cpp-error]
float use(View* view) { return unit(view); } // allow
