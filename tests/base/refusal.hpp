// For the tests of base/ and format/.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/errors.hpp"

namespace cu2cl::test {

/// Matches a function that throws a UsageError with `part` in its message.
inline auto refuses(const std::string& part) { return testing::ThrowsMessage<UsageError>(testing::HasSubstr(part)); }

}  // namespace cu2cl::test
