// about: a class template is instantiated for float alone
//--- field.cuh
template <class T> struct Field { Field(); void clear(); };
//--- field.cu
#include "field.cuh"
template <class T> Field<T>::Field() {}
template <class T> void Field<T>::clear() {}
template struct Field<float>;
//--- main.cu
#include "field.cuh"
int main() {
  Field<float>().clear();
  Field<int> counts; // expect-error[undefined-symbol]
}
