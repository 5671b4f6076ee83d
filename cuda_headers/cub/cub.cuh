// NVIDIA's, with the iterators that CUDA 13 removed.
#pragma once

#include_next <cub/cub.cuh>

#include <cub/iterator/transform_input_iterator.cuh>
