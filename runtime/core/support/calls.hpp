// The frame around a call that reports its failure as a status.
#pragma once

#include <cu2cl/internal/error.hpp>

#include <type_traits>

#include "core/support/threads.hpp"

namespace cu2cl::runtime {

/// Throws inside a host function, where a wait for the lock could deadlock.
inline void require_outside_host_function() {
    if (thread_role() == ThreadRole::host_function) {
        throw Error(cu2clErrorNotPermitted, "a host function or callback may not call the API");
    }
}

/// Runs `body()` under the lock, and turns what it throws into the API's error. It may return a status that is
/// no error, such as cu2clErrorNotReady.
template <class Body>
cu2clError_t under_lock(Body body) noexcept {
    try {
        require_outside_host_function();
        const std::scoped_lock lock(runtime_mutex());
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return cu2clSuccess;
        } else {
            return body();
        }
    } catch (...) {
        return report_current_exception();
    }
}

inline void require(bool condition, const char* otherwise) {
    if (!condition) throw Error(cu2clErrorInvalidValue, otherwise);
}

}  // namespace cu2cl::runtime
