// form: portable
// before: *p = 1;
// after: store_any(p, 1);
__global__ void either(int* out, bool near) {
    __shared__ int tile[1];
    int* p = near ? tile : out;
    *p = 1;
}
