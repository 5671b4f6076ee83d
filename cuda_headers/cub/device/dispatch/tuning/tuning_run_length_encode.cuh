#pragma once

#include <cub/config.cuh>

CUB_NAMESPACE_BEGIN
namespace detail::rle::encode {

template <class Length, class Key>
struct policy_hub;

}  // namespace detail::rle::encode
CUB_NAMESPACE_END
