// The library's counters, and its reports at exit.
#pragma once

#include <cu2cl/internal/error.hpp>
#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/interop.hpp>

#include <mutex>

namespace cu2cl::interop {

/// Guarded by the runtime's lock, like all of the library's state.
Counters& tally();

/// Takes that lock.
struct Lock {
    std::scoped_lock<std::recursive_mutex> held{runtime::runtime_mutex()};
};

/// Runs the body of a public function, and throws the public Error for whatever fails in it.
template <class Body>
auto public_call(Body body) {
    try {
        return body();
    } catch (const runtime::Error& error) {
        throw Error(static_cast<cudaError_t>(error.code()), error.what());
    }
}

/// For a destructor: prints what fails in `body`, and has the program end in failure.
template <class Body>
void final_call(Body body) noexcept {
    try {
        body();
    } catch (...) {
        runtime::report_current_exception();
        runtime::fail_at_exit();
    }
}

/// Arranges for the reports that CU2CL_LOG asks for, and for idle memory to be freed, when the program ends.
void report_at_exit();

}  // namespace cu2cl::interop
