// A block's barrier, on 32-bit atomics, which every device has.
#pragma once

#include <cuda/__barrier/barrier.h>
#include <cuda/std/cassert>

#include <cuda/atomic>

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA

template <>
class alignas(8) barrier<thread_scope_block, std::__empty_completion> {
public:
    using arrival_token = std::uint64_t;

    barrier() = default;
    barrier(const barrier&) = delete;
    barrier& operator=(const barrier&) = delete;
    __host__ __device__ barrier(std::ptrdiff_t count, std::__empty_completion = {}) { init(this, count); }

    __host__ __device__ friend void init(barrier* self, std::ptrdiff_t count, std::__empty_completion = {}) {
        if (count > max()) std::terminate();
        self->members_ = unsigned(count);
        self->state_ = unsigned(count) * one_arrival;
    }

    __host__ __device__ static constexpr std::ptrdiff_t max() noexcept { return phase_bit / one_arrival - 1; }

    __host__ __device__ arrival_token arrive(std::ptrdiff_t count = 1) { return pay(unsigned(count) * one_arrival); }
    __host__ __device__ void arrive_and_wait() { wait(arrive()); }
    __host__ __device__ void arrive_and_drop() {
        Shared(members_).fetch_sub(1, std::memory_order_relaxed);
        arrive();
    }

    __host__ __device__ void wait(arrival_token&& token) const { wait_parity(token != 0); }
    __host__ __device__ void wait_parity(bool parity) const {
        std::__cccl_thread_poll_with_backoff(Ended{this, parity});
    }

    template <class Duration>
    __host__ __device__ bool try_wait_parity_for(bool parity, const Duration& limit) const {
        const auto time = std::chrono::duration_cast<std::chrono::nanoseconds>(limit);
        return time.count() > 0 ? std::__cccl_thread_poll_with_backoff(Ended{this, parity}, time)
                                : Ended{this, parity}();
    }
    template <class Time>
    __host__ __device__ bool try_wait_parity_until(bool parity, const Time& end) const {
        return try_wait_parity_for(parity, end - Time::clock::now());
    }
    template <class Duration>
    __host__ __device__ bool try_wait_for(arrival_token&& token, const Duration& limit) const {
        return try_wait_parity_for(token != 0, limit);
    }
    template <class Time>
    __host__ __device__ bool try_wait_until(arrival_token&& token, const Time& end) const {
        return try_wait_parity_until(token != 0, end);
    }

    /// Takes arrivals and bytes off what the phase waits for, and begins the next if nothing is left.
    __host__ __device__ arrival_token pay(unsigned amount) {
        const unsigned old = Shared(state_).fetch_sub(amount, std::memory_order_acq_rel), phase = old & phase_bit;
        if (old - amount == phase) {
            const unsigned owed = Shared(members_).load(std::memory_order_relaxed) * one_arrival;
            Shared(state_).store((phase ^ phase_bit) | owed, std::memory_order_release);
        }
        return phase;
    }

    /// Fewer bytes than this are under way, so the sum is 0 only when both parts are.
    static constexpr unsigned one_arrival = 1u << 20;

private:
    using Shared = atomic_ref<unsigned, thread_scope_block>;
    static constexpr unsigned phase_bit = 1u << 31;

    struct Ended {
        const barrier* self;
        bool parity;
        __host__ __device__ bool operator()() const {
            return (Shared(self->state_).load(std::memory_order_acquire) >= phase_bit) != parity;
        }
    };

    /// The phase's parity, and the sum of the arrivals and the bytes that it waits for.
    mutable unsigned state_;
    unsigned members_;
};

_LIBCUDACXX_END_NAMESPACE_CUDA
