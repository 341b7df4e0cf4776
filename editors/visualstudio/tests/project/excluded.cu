__global__ void broken() { unknown(); }
