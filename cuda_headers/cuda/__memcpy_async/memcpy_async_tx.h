#include <cuda/__memcpy_async/memcpy_async.h>
