// about: a line comment may end in a backslash, even before the first declaration
// a picture: /\
   and its second line
__global__ void clear(int* flag) { *flag = 0; }
