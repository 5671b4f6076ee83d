#include <cu2cl/rand.h>
#include <cu2cl/runtime.h>
#include <cu2cl/internal/enqueue.hpp>
#include <cu2cl/internal/library.hpp>
#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <memory>
#include <type_traits>
#include <vector>

#include "xorwow.hpp"

using cu2cl::runtime::check_api;
using cu2cl::runtime::Scratch;

struct cu2clrandGenerator_st {
    bool is_philox;
    bool is_on_host;
    cu2clStream_t stream = nullptr;
    std::uint64_t seed = 0;
    /// Numbers drawn so far. XORWOW counts a pair of normal ones once.
    std::uint64_t position = 0;
    /// The position at which it was last seeded.
    std::uint64_t start = 0;
    /// Null until it is seeded. Graphs that draw from them share them.
    std::shared_ptr<Scratch> states{};
};

namespace cu2cl::rand {
namespace {

using Generator = cu2clrandGenerator_st;

constexpr const char* source =
#include "generate.cl.inc"
    ;

constexpr std::size_t philox_lanes = 65536;

/// As in generate.cl.
enum class Distribution : cl_int { bits, uniform, normal, log_normal };

/// Thrown for a mistake that cuRAND reports too.
struct Refusal {
    cu2clrandStatus_t status;
};

/// Seeds it anew before its next number. cuRAND's Philox then goes on from one position further for each four drawn.
void restart(Generator& generator) {
    if (generator.is_philox) generator.position = generator.start + generator.position / 4 - generator.start / 4;
    generator.start = generator.position;
    generator.states.reset();
}

void seed_states(Generator& generator) {
    if (generator.states) return;
    if (generator.is_philox) {
        generator.states = std::make_shared<Scratch>(philox_lanes * sizeof(cl_ulong));
        return;
    }
    const std::vector<XorwowState> states = seed_xorwow(generator.seed, generator.position);
    const std::size_t bytes = states.size() * sizeof(XorwowState);
    const auto memory = std::make_shared<Scratch>(bytes);
    const runtime::SideStream aside;
    check_api(cu2clMemcpyAsync(memory->get(), states.data(), bytes, cu2clMemcpyHostToDevice, aside.get()));
    generator.states = memory;
}

template <class Real>
struct Request {
    void* out;
    std::size_t count;
    Distribution distribution;
    Real mean = 0;
    Real deviation = 1;
};

template <class Real>
void enqueue(const Generator& generator, const Request<Real>& request, cu2clStream_t stream) {
    constexpr bool doubles = std::is_same_v<Real, double>;
    constexpr std::size_t group = 64;
    cu2clNativeBuffer buffers[] = {{request.out, cu2clNativeWrite, nullptr, 0, 0},
                                   {generator.states->get(), cu2clNativeReadWrite, nullptr, 0, 0}};
    runtime::enqueue_native("curand", stream, buffers, [&](const cu2clNativeQueue& device) {
        if (doubles && !runtime::has_doubles(device.device)) throw Refusal{CU2CLRAND_STATUS_DOUBLE_PRECISION_REQUIRED};
        const cu2clNativeBuffer& out = buffers[0];
        if (out.size / sizeof(Real) < request.count || out.offset % sizeof(Real) != 0) {
            throw runtime::Error(cu2clErrorInvalidValue,
                                 "the output is misaligned, or passes the end of its allocation");
        }
        cl_kernel kernel = runtime::library_kernel(device, source, doubles ? "-w -DDOUBLES=1" : "-w -DDOUBLES=0",
                                                   generator.is_philox ? "philox" : "xorwow");
        const auto set_with = [&](const auto&... last) {
            runtime::set_arguments(kernel, out.buffer, cl_ulong{out.offset / sizeof(Real)}, cl_ulong{request.count},
                                   request.distribution, request.mean, request.deviation, generator.position,
                                   buffers[1].buffer, last...);
        };
        generator.is_philox ? set_with(generator.seed, generator.start) : set_with();
        const std::size_t fours =
            std::min<std::uint64_t>((generator.position % 4 + request.count + 3) / 4, philox_lanes);
        const std::size_t items = generator.is_philox ? (fours + group - 1) / group * group : xorwow_lanes;
        runtime::enqueue_items(device.queue, kernel, items, group);
    });
}

template <class Action>
cu2clrandStatus_t with_generator(Generator* generator, const Action& action) {
    if (generator == nullptr) return CU2CLRAND_STATUS_NOT_INITIALIZED;
    try {
        action(*generator);
        return CU2CLRAND_STATUS_SUCCESS;
    } catch (const Refusal& refusal) {
        return refusal.status;
    } catch (const std::exception& error) {
        runtime::print_message_once(std::string("cuRAND: ") + error.what());
        return runtime::is_out_of_memory(error) ? CU2CLRAND_STATUS_ALLOCATION_FAILED : CU2CLRAND_STATUS_LAUNCH_FAILURE;
    }
}

template <class Real>
cu2clrandStatus_t generate(Generator* handle, Request<Real> request) {
    return with_generator(handle, [&](Generator& generator) {
        const bool in_pairs = !generator.is_philox && request.distribution >= Distribution::normal;
        if (in_pairs && request.count % 2 != 0) throw Refusal{CU2CLRAND_STATUS_LENGTH_NOT_MULTIPLE};
        if (request.count == 0) return;
        seed_states(generator);
        if (generator.is_on_host) {
            const std::size_t bytes = request.count * sizeof(Real);
            const Scratch staged(bytes);
            void* const out = std::exchange(request.out, staged.get());
            enqueue(generator, request, nullptr);
            check_api(cu2clMemcpy(out, staged.get(), bytes, cu2clMemcpyDeviceToHost));
        } else {
            const auto work = [generator, request](cu2clStream_t stream) { enqueue(generator, request, stream); };
            if (!runtime::postpone_library_call(generator.stream, work)) work(generator.stream);
        }
        generator.position += in_pairs ? request.count / 2 : request.count;
    });
}

cu2clrandStatus_t create(cu2clrandGenerator_t* generator, cu2clrandRngType_t type, bool is_on_host) {
    const bool is_philox = type == CU2CLRAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!is_philox && type != CU2CLRAND_RNG_PSEUDO_DEFAULT && type != CU2CLRAND_RNG_PSEUDO_XORWOW) {
        runtime::print_message_once("cuRAND: only the XORWOW and Philox generators are supported");
        return CU2CLRAND_STATUS_TYPE_ERROR;
    }
    if (generator == nullptr) return CU2CLRAND_STATUS_INITIALIZATION_FAILED;
    *generator = new (std::nothrow) Generator{is_philox, is_on_host};
    return *generator != nullptr ? CU2CLRAND_STATUS_SUCCESS : CU2CLRAND_STATUS_ALLOCATION_FAILED;
}

}  // namespace
}  // namespace cu2cl::rand

using namespace cu2cl::rand;

cu2clrandStatus_t cu2clrandCreateGenerator(cu2clrandGenerator_t* generator, cu2clrandRngType_t type) {
    return create(generator, type, false);
}

cu2clrandStatus_t cu2clrandCreateGeneratorHost(cu2clrandGenerator_t* generator, cu2clrandRngType_t type) {
    return create(generator, type, true);
}

cu2clrandStatus_t cu2clrandDestroyGenerator(cu2clrandGenerator_t generator) {
    return with_generator(generator, [](Generator& found) { delete &found; });
}

cu2clrandStatus_t cu2clrandGetVersion(int* version) {
    if (version != nullptr) *version = CU2CLRAND_VERSION;
    return CU2CLRAND_STATUS_SUCCESS;
}

cu2clrandStatus_t cu2clrandSetStream(cu2clrandGenerator_t generator, cu2clStream_t stream) {
    return with_generator(generator, [&](Generator& found) { found.stream = stream; });
}

cu2clrandStatus_t cu2clrandSetPseudoRandomGeneratorSeed(cu2clrandGenerator_t generator, unsigned long long seed) {
    return with_generator(generator, [&](Generator& found) {
        if (std::exchange(found.seed, seed) != seed) restart(found);
    });
}

cu2clrandStatus_t cu2clrandSetGeneratorOffset(cu2clrandGenerator_t generator, unsigned long long offset) {
    return with_generator(generator, [&](Generator& found) {
        found.position = found.start = offset;
        found.states.reset();
    });
}

cu2clrandStatus_t cu2clrandSetGeneratorOrdering(cu2clrandGenerator_t generator, cu2clrandOrdering_t ordering) {
    return with_generator(generator, [&](Generator&) {
        if (ordering != CU2CLRAND_ORDERING_PSEUDO_BEST && ordering != CU2CLRAND_ORDERING_PSEUDO_DEFAULT &&
            ordering != CU2CLRAND_ORDERING_PSEUDO_LEGACY) {
            throw Refusal{CU2CLRAND_STATUS_OUT_OF_RANGE};
        }
    });
}

cu2clrandStatus_t cu2clrandGenerateSeeds(cu2clrandGenerator_t generator) {
    return with_generator(generator, [](Generator& found) {
        restart(found);
        seed_states(found);
    });
}

cu2clrandStatus_t cu2clrandGenerate(cu2clrandGenerator_t generator, unsigned int* out, size_t count) {
    return generate<float>(generator, {out, count, Distribution::bits});
}

cu2clrandStatus_t cu2clrandGenerateUniform(cu2clrandGenerator_t generator, float* out, size_t count) {
    return generate<float>(generator, {out, count, Distribution::uniform});
}

cu2clrandStatus_t cu2clrandGenerateUniformDouble(cu2clrandGenerator_t generator, double* out, size_t count) {
    return generate<double>(generator, {out, count, Distribution::uniform});
}

cu2clrandStatus_t cu2clrandGenerateNormal(cu2clrandGenerator_t generator, float* out, size_t count, float mean,
                                          float deviation) {
    return generate<float>(generator, {out, count, Distribution::normal, mean, deviation});
}

cu2clrandStatus_t cu2clrandGenerateNormalDouble(cu2clrandGenerator_t generator, double* out, size_t count, double mean,
                                                double deviation) {
    return generate<double>(generator, {out, count, Distribution::normal, mean, deviation});
}

cu2clrandStatus_t cu2clrandGenerateLogNormal(cu2clrandGenerator_t generator, float* out, size_t count, float mean,
                                             float deviation) {
    return generate<float>(generator, {out, count, Distribution::log_normal, mean, deviation});
}

cu2clrandStatus_t cu2clrandGenerateLogNormalDouble(cu2clrandGenerator_t generator, double* out, size_t count,
                                                   double mean, double deviation) {
    return generate<double>(generator, {out, count, Distribution::log_normal, mean, deviation});
}
