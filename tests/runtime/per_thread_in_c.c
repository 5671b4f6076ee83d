#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cu2cl/runtime.h>

cu2clError_t fill_in_own_stream(void* data, int value, size_t size) { return cu2clMemset(data, value, size); }
