// form: shared
// before: ulong image
// after: cu2clTextureView image
// after: if (image.handle)
__device__ float first(cudaTextureObject_t image) { return tex1Dfetch<float>(image, 0); }
__global__ void read(cudaTextureObject_t image, float* out) {
    if (image) *out = first(image);
}
