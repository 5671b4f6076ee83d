// Turns a call's arguments into a kernel's parameters, with the conversions of an ordinary call. Shared by the launch()
// of full ports and of hybrid programs, which differ in their Launcher: see RuntimeLauncher in launch.hpp.
// All but CU2CL_OVERLOADS is C++11.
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

template <class Parameter, class... Arguments>
struct Deduce {
    using Type = Parameter;
};
template <class First, class... Rest>
struct Deduce<Argument<0>, First, Rest...> {
    using Type = typename std::decay<First>::type;
};
template <std::size_t Index, class First, class... Rest>
struct Deduce<Argument<Index>, First, Rest...> : Deduce<Argument<Index - 1>, Rest...> {};
template <std::size_t Index, class... Arguments>
struct Deduce<ConstArgument<Index>, Arguments...> {
    using Type = const typename std::remove_pointer<typename Deduce<Argument<Index>, Arguments...>::Type>::type*;
};

template <class Launcher, class Overloads, class Signature>
struct DeducedLaunch;

template <class Launcher, class Overloads, class... Parameters>
struct DeducedLaunch<Launcher, Overloads, void(Parameters...)> {
    /// Whether any parameter stands for an argument's type.
    static constexpr bool is_needed =
        !std::is_same<void(typename Deduce<Parameters, Parameters*...>::Type...), void(Parameters...)>::value;

    DeducedLaunch(Overloads named, const Geometry<Launcher>& shape) : overloads(named), geometry(shape) {}

    Overloads overloads;
    Geometry<Launcher> geometry;

    template <class... Arguments, class Signature = void(typename Deduce<Parameters, Arguments...>::Type...)>
    auto operator()(Arguments&&... arguments) const
        -> decltype(overloads(static_cast<Signature*>(nullptr))(std::forward<Arguments>(arguments)...)) {
        PreparedLaunch<Launcher, Signature>{overloads(static_cast<Signature*>(nullptr)),
                                            geometry}(std::forward<Arguments>(arguments)...);
    }
};

/// Takes no call, for a signature that the kernel of this macro expansion or template instance does not have.
template <class Launcher, class Overloads, class Signature, class = Signature*>
struct ChosenLaunch {
    ChosenLaunch(Overloads /*overloads*/, const Geometry<Launcher>& /*geometry*/) {}
    void operator()(const ChosenLaunch&, std::nullptr_t, const ChosenLaunch&) const = delete;
};

template <class Launcher, class Overloads, class Signature>
struct ChosenLaunch<Launcher, Overloads, Signature,
                    decltype(std::declval<Overloads&>()(static_cast<Signature*>(nullptr)))>
    : PreparedLaunch<Launcher, Signature> {
    ChosenLaunch(Overloads overloads, const Geometry<Launcher>& geometry)
        : PreparedLaunch<Launcher, Signature>{overloads(static_cast<Signature*>(nullptr)), geometry} {}
};

template <class Launcher, class Overloads, class Signature>
using OneOverload = typename std::conditional<DeducedLaunch<Launcher, Overloads, Signature>::is_needed,
                                              DeducedLaunch<Launcher, Overloads, Signature>,
                                              ChosenLaunch<Launcher, Overloads, Signature>>::type;

/// What launch() returns. Without signatures, `Kernel` points to the kernel.
template <class Launcher, class Kernel, class... Signatures>
struct Launch : PreparedLaunch<Launcher, typename std::remove_pointer<Kernel>::type> {
    Launch(Kernel kernel, const Geometry<Launcher>& geometry)
        : PreparedLaunch<Launcher, typename std::remove_pointer<Kernel>::type>{kernel, geometry} {}
};

template <class Launcher, class Overloads, class Only>
struct Launch<Launcher, Overloads, Only> : OneOverload<Launcher, Overloads, Only> {
    Launch(Overloads overloads, const Geometry<Launcher>& geometry)
        : OneOverload<Launcher, Overloads, Only>(overloads, geometry) {}
};

template <class Launcher, class Overloads, class First, class Second, class... Rest>
struct Launch<Launcher, Overloads, First, Second, Rest...> : Launch<Launcher, Overloads, First>,
                                                             Launch<Launcher, Overloads, Second, Rest...> {
    Launch(Overloads overloads, const Geometry<Launcher>& geometry)
        : Launch<Launcher, Overloads, First>(overloads, geometry),
          Launch<Launcher, Overloads, Second, Rest...>(overloads, geometry) {}
    using Launch<Launcher, Overloads, First>::operator();
    using Launch<Launcher, Overloads, Second, Rest...>::operator();
};

}  // namespace cu2cl::detail
