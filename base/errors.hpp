// The error that the user can mend.
#pragma once

#include <stdexcept>

namespace cu2cl {

/// Wrong use, bad input, or a file that cannot be read or written. what() is a sentence without a full stop.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace cu2cl
