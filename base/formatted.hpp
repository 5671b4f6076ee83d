// fmt::format, with its machinery compiled only once. That halves the build time of a library that may not link libfmt.
#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "base/errors.hpp"

namespace cu2cl {

std::string apply_format(fmt::string_view format, fmt::format_args values);

template <class... Values>
std::string formatted(fmt::format_string<Values...> format, Values&&... values) {
    return apply_format(format, fmt::make_format_args(values...));
}

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw UsageError(formatted(format, std::forward<Values>(values)...));
}

}  // namespace cu2cl
