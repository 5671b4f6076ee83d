// Turns a call's arguments into a kernel's parameters, with the conversions of an ordinary call. Shared by the launch()
// of full ports and of hybrid programs, which differ in their Launcher: see RuntimeLauncher in launch.hpp.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

/// Names an overloaded kernel, or a template whose arguments are deduced, for `launch<Signatures...>()`.
#define CU2CL_OVERLOADS(...)                                                                      \
    [&](auto* cu2cl_signature) -> decltype(static_cast<decltype(cu2cl_signature)>(__VA_ARGS__)) { \
        return static_cast<decltype(cu2cl_signature)>(__VA_ARGS__);                               \
    }

namespace cu2cl {

/// In a launch's signature, the type of the argument at `Index`, where that type cannot be named.
template <std::size_t Index>
struct Argument {};
/// The same for a pointer that becomes a pointer to const.
template <std::size_t Index>
struct ConstArgument {};

}  // namespace cu2cl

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

template <class Parameter, class... Arguments>
struct Deduce {
    using Type = Parameter;
};
template <class First, class... Rest>
struct Deduce<Argument<0>, First, Rest...> {
    using Type = std::decay_t<First>;
};
template <std::size_t Index, class First, class... Rest>
struct Deduce<Argument<Index>, First, Rest...> : Deduce<Argument<Index - 1>, Rest...> {};
template <std::size_t Index, class... Arguments>
struct Deduce<ConstArgument<Index>, Arguments...> {
    using Type = const std::remove_pointer_t<typename Deduce<Argument<Index>, Arguments...>::Type>*;
};

template <class Launcher, class Overloads, class Signature>
struct DeducedLaunch;

template <class Launcher, class Overloads, class... Parameters>
struct DeducedLaunch<Launcher, Overloads, void(Parameters...)> {
    /// Whether any parameter stands for an argument's type.
    static constexpr bool is_needed =
        (!std::is_same_v<typename Deduce<Parameters, Parameters*...>::Type, Parameters> || ...);

    Overloads overloads;
    Geometry<Launcher> geometry;

    template <class... Arguments, class Signature = void(typename Deduce<Parameters, Arguments...>::Type...)>
    auto operator()(Arguments&&... arguments) const
        -> decltype(overloads(static_cast<Signature*>(nullptr))(std::forward<Arguments>(arguments)...)) {
        PreparedLaunch<Launcher, Signature>{overloads(static_cast<Signature*>(nullptr)),
                                            geometry}(std::forward<Arguments>(arguments)...);
    }
};

template <class... Launches>
struct OverloadedLaunch : Launches... {
    using Launches::operator()...;
};

template <class Launcher, class Signature, class Overloads>
auto prepare_overload(Overloads overloads, const Geometry<Launcher>& geometry) {
    if constexpr (DeducedLaunch<Launcher, Overloads, Signature>::is_needed) {
        return DeducedLaunch<Launcher, Overloads, Signature>{overloads, geometry};
    } else if constexpr (std::is_invocable_v<Overloads, Signature*>) {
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
