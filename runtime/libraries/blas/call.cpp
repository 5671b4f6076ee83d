#include "call.hpp"

#include <cmath>
#include <cstring>

namespace cu2cl::blas {
namespace {

template <class T>
T value_at(const void* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

double from_half(unsigned bits) {
    const int exponent = static_cast<int>(bits >> 10U & 31U);
    const unsigned digits = bits & 1023U;
    const double size = exponent == 31  ? (digits != 0 ? NAN : INFINITY)
                        : exponent == 0 ? std::ldexp(digits, -24)
                                        : std::ldexp(digits + 1024, exponent - 25);
    return (bits & 0x8000U) != 0 ? -size : size;
}

Number decode(const void* bytes, cu2clDataType type) {
    switch (type) {
    case CU2CL_R_16F: return from_half(value_at<std::uint16_t>(bytes));
    case CU2CL_R_32I: return value_at<int>(bytes);
    case CU2CL_R_32F: return value_at<float>(bytes);
    case CU2CL_R_64F: return value_at<double>(bytes);
    case CU2CL_C_32F: return value_at<std::complex<float>>(bytes);
    default: return value_at<Number>(bytes);
    }
}

}  // namespace

Number read(Engine& engine, Pointer scalar) {
    Number room;
    engine.copy_bytes(&room, scalar.address, size_of(scalar.type));
    return decode(&room, scalar.type);
}

void write(Engine& engine, Pointer scalar, Number value) {
    const std::complex<float> narrow(value);
    const bool is_narrow = scalar.type == CU2CL_R_32F || scalar.type == CU2CL_C_32F;
    engine.copy_bytes(scalar.address, is_narrow ? static_cast<const void*>(&narrow) : &value, size_of(scalar.type));
}

Scalar Call::scalar(Pointer where) const {
    require(where.address != nullptr);
    if (!has_host_scalars()) return {where, {}};
    return {where, decode(where.address, where.type)};
}

void Call::submit(const Work& work) const {
    const auto in_stream = [work, of = type](cu2clStream_t stream) {
        Engine engine(stream, of);
        work(engine);
    };
    if (!runtime::postpone_library_call(handle.stream, in_stream)) in_stream(handle.stream);
}

void Call::submit_for_results(const Work& work) const {
    if (!has_host_scalars()) return submit(work);
    Engine engine(handle.stream, type);
    work(engine);
}

void Call::multiply(const Matrix& c, Pointer alpha, const Matrix& a, const Matrix& b, Pointer beta) const {
    if (c.is_empty()) return;
    submit([=, times = scalar(alpha), plus = scalar(beta)](Engine& on) { on.multiply(c, times(on), a, b, plus(on)); });
}

}  // namespace cu2cl::blas
