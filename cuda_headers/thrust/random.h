// Thrust's default engine and uniform distributions, which give the same numbers as NVIDIA's.
#pragma once

#include "../cu2cl_detail/thrust.h"

namespace thrust {

namespace random {

/// x -> Multiplier * x modulo 2^31 - 1.
template <std::uint32_t Multiplier>
class minimal_standard {
public:
    using result_type = std::uint32_t;
    static constexpr result_type modulus = 0x7FFFFFFF, min = 1, max = modulus - 1, default_seed = 1;

    CU2CL_HD explicit minimal_standard(result_type first = default_seed) : state_(start(first)) {}
    CU2CL_HD void seed(result_type first = default_seed) { state_ = start(first); }
    CU2CL_HD result_type operator()() { return state_ = product(state_, Multiplier); }
    CU2CL_HD void discard(unsigned long long count) {
        for (result_type factor = Multiplier; count > 0; count /= 2, factor = product(factor, factor)) {
            if (count % 2 == 1) state_ = product(state_, factor);
        }
    }

private:
    CU2CL_HD static result_type start(result_type first) { return first % modulus == 0 ? 1 : first % modulus; }
    CU2CL_HD static result_type product(std::uint64_t a, result_type b) { return result_type(a * b % modulus); }

    result_type state_;
};

using minstd_rand0 = minimal_standard<16807>;
using minstd_rand = minimal_standard<48271>;
using default_random_engine = minstd_rand;

template <class Real = double>
class uniform_real_distribution {
public:
    using result_type = Real;

    CU2CL_HD explicit uniform_real_distribution(Real low = 0, Real high = 1) : low_(low), high_(high) {}
    template <class Engine>
    CU2CL_HD Real operator()(Engine& engine) const {
        const Real fraction = Real(engine() - Engine::min) / (1 + Real(Engine::max - Engine::min));
        return fraction * (high_ - low_) + low_;
    }

private:
    Real low_, high_;
};

template <class Integer = int>
class uniform_int_distribution {
public:
    using result_type = Integer;

    CU2CL_HD explicit uniform_int_distribution(Integer least = 0, Integer most = (std::numeric_limits<Integer>::max)())
        : real_(double(least), double(most) + 1) {}
    template <class Engine>
    CU2CL_HD Integer operator()(Engine& engine) const {
        return Integer(real_(engine));
    }

private:
    uniform_real_distribution<double> real_;
};

}  // namespace random

using random::default_random_engine;
using random::minstd_rand;
using random::minstd_rand0;
using random::uniform_int_distribution;
using random::uniform_real_distribution;

}  // namespace thrust
