// Thrust's generic versions serve, which reduce.
#pragma once

#include <thrust/extrema.h>
#include <thrust/system/cuda/detail/reduce.h>
