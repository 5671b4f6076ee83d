// NVIDIA's, with the operators that CUDA 13 removed.
#pragma once

#include_next <cub/thread/thread_operators.cuh>

CUB_NAMESPACE_BEGIN

using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Min = ::cuda::minimum<>;
using Max = ::cuda::maximum<>;

CUB_NAMESPACE_END
