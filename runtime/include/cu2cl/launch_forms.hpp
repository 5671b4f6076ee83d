// Turns a call's arguments into a kernel's parameters, with the conversions of an ordinary call. Shared by the launch()
// of full ports and of hybrid programs, which differ in their Launcher: see RuntimeLauncher in launch.hpp.
#pragma once

#include <cstddef>
#include <type_traits>

/// Names an overloaded kernel, or a template whose arguments are deduced, for `launch<Signatures...>()`.
#define CU2CL_OVERLOADS(...)                                                                      \
    [&](auto* cu2cl_signature) -> decltype(static_cast<decltype(cu2cl_signature)>(__VA_ARGS__)) { \
        return static_cast<decltype(cu2cl_signature)>(__VA_ARGS__);                               \
    }

namespace cu2cl::detail {

template <class Launcher>
struct Geometry {
    typename Launcher::Dimensions grid;
    typename Launcher::Dimensions block;
    std::size_t shared_bytes;
    typename Launcher::Stream stream;
};

template <class Launcher, class Signature>
struct PreparedLaunch;

template <class Launcher, class... Parameters>
struct PreparedLaunch<Launcher, void(Parameters...)> {
    void (*kernel)(Parameters...);
    Geometry<Launcher> geometry;

    void operator()(Parameters... parameters) const {
        void* arguments[] = {static_cast<void*>(__builtin_addressof(parameters))..., nullptr};
        Launcher::enqueue(reinterpret_cast<const void*>(kernel), geometry.grid, geometry.block, arguments,
                          geometry.shared_bytes, geometry.stream);
    }
};

/// Stands in for a signature that the kernel of this macro expansion or template instance does not have.
template <class Signature>
struct NoLaunch {
    void operator()(const NoLaunch&, std::nullptr_t, const NoLaunch&) const = delete;
};

template <class... Launches>
struct OverloadedLaunch : Launches... {
    using Launches::operator()...;
};

template <class Launcher, class Signature, class Overloads>
auto prepare_overload(Overloads overloads, const Geometry<Launcher>& geometry) {
    if constexpr (std::is_invocable_v<Overloads, Signature*>) {
        return PreparedLaunch<Launcher, Signature>{overloads(static_cast<Signature*>(nullptr)), geometry};
    } else {
        return NoLaunch<Signature>{};
    }
}

template <class Launcher, class... Signatures, class Kernel>
auto prepare_launch(Kernel kernel, const Geometry<Launcher>& geometry) {
    if constexpr (sizeof...(Signatures) == 0) {
        return PreparedLaunch<Launcher, std::remove_pointer_t<Kernel>>{kernel, geometry};
    } else {
        return OverloadedLaunch<decltype(prepare_overload<Launcher, Signatures>(kernel, geometry))...>{
            prepare_overload<Launcher, Signatures>(kernel, geometry)...};
    }
}

}  // namespace cu2cl::detail
