// NVIDIA's, which reaches into a half by a name that would be reserved in the .cl file.
#pragma once

#include <cuda/std/__bit/bit_cast.h>
#include <cuda/std/__floating_point/format.h>
#include <cuda/std/__floating_point/nvfp_types.h>
#include <cuda/std/__type_traits/always_false.h>
#include <cuda/std/__type_traits/is_same.h>
#include <cuda/std/cstdint>

#define __x bits
#include_next <cuda/std/__floating_point/storage.h>
#undef __x
