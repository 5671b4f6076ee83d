#include <thrust/system/cuda/detail/core/util.h>
