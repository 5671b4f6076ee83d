// The operations that run on the kernels of kernels.cl.
#include "engine.hpp"

#include <cu2cl/internal/enqueue.hpp>

#include <algorithm>

namespace cu2cl::blas {
namespace {

using runtime::check;
using runtime::device_info;

constexpr const char* source =
#include "kernels.cl.inc"
    ;

/// As in kernels.cl.
enum Terms : cl_int { first_term, both_terms, element_product, no_term };

std::size_t elements_of(const Matrix& matrix) {
    return static_cast<std::size_t>(matrix.rows) * static_cast<std::size_t>(matrix.columns);
}

int divide_up(std::int64_t count, int by) { return static_cast<int>((count + by - 1) / by); }

}  // namespace

class Engine::Arguments {
public:
    Arguments(const cu2clNativeQueue& device, cl_kernel kernel, bool doubles)
        : device_(device), kernel_(kernel), doubles_(doubles) {}

    template <class... Values>
    Arguments& with(const Values&... values) {
        (add(values), ...);
        return *this;
    }

    void run(std::size_t items) const {
        // Always the same, since PoCL compiles a kernel again for each size.
        const auto group =
            std::min<std::size_t>(128, device_info<std::size_t>(device_.device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
        runtime::enqueue_items(device_.queue, kernel_, (items + group - 1) / group * group, group);
    }

private:
    template <class T>
    void add(const T& value) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression)
        check(clSetKernelArg(kernel_, next_++, sizeof(T), &value), "clSetKernelArg");
    }
    /// As MATRIX in kernels.cl takes it.
    void add(const View& view) {
        with(view.offset, view.row_step, view.column_step,
             std::array{view.below, view.above, view.packed_order, static_cast<std::int32_t>(view.mirror)},
             std::array{view.unit_diagonal, view.transposed, view.conjugated, static_cast<std::int32_t>(view.element)});
    }
    void add(const Number& value) { doubles_ ? add<Number>(value) : add(std::complex<float>(value)); }

    const cu2clNativeQueue& device_;
    cl_kernel kernel_;
    bool doubles_;
    cl_uint next_ = 0;
};

void Engine::on_device(std::initializer_list<Matrix> operands, std::size_t written, const Work& work) {
    std::vector<cu2clNativeBuffer> buffers;
    for (const Matrix& operand : operands) {
        buffers.push_back(
            {operand.data, buffers.size() < written ? cu2clNativeReadWrite : cu2clNativeRead, nullptr, 0, 0});
    }
    runtime::enqueue_native("cublas", stream_, buffers, [&](const cu2clNativeQueue& device) {
        if (has_doubles() && !runtime::has_doubles(device.device)) {
            throw runtime::Error(cu2clErrorNotSupported,
                                 "this device has no double precision; CU2CL_ROUTE=cublas=DEVICE picks another");
        }
        std::vector<Placed> placed;
        for (const Matrix& operand : operands) {
            const cu2clNativeBuffer& buffer = buffers[placed.size()];
            const std::size_t size = size_of(operand.type);
            if (buffer.offset % size != 0 || static_cast<std::size_t>(operand.span) > buffer.size / size) {
                throw runtime::Error(cu2clErrorInvalidValue,
                                     "an operand is misaligned, or passes the end of its allocation");
            }
            placed.push_back({buffer.buffer, operand.view});
            placed.back().view.offset += static_cast<std::int64_t>(buffer.offset / size);
        }
        work(device, placed);
    });
}

Engine::Arguments Engine::kernel(const cu2clNativeQueue& device, const char* name,
                                 const std::vector<Placed>& operands) const {
    std::string options = has_doubles() ? "-w -DDOUBLES=1" : "-w -DDOUBLES=0";
    options += type_ == CU2CL_C_32F || type_ == CU2CL_C_64F ? " -DCOMPLEX=1" : " -DCOMPLEX=0";
    const auto floats = device_info<cl_device_fp_config>(device.device, CL_DEVICE_SINGLE_FP_CONFIG);
    if ((floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) options += " -cl-fp32-correctly-rounded-divide-sqrt";
    Arguments arguments(device, runtime::library_kernel(device, source, options, name), has_doubles());
    for (const Placed& operand : operands) arguments.with(operand.buffer, operand.view);
    return arguments;
}

void Engine::combine(const Matrix& c, const Matrix& a, const Matrix& b, cl_int terms, Number alpha, Number beta) {
    if (c.is_empty()) return;
    on_device({c, a, b}, 1, [&](const cu2clNativeQueue& device, const std::vector<Placed>& operands) {
        kernel(device, "combine", operands).with(c.rows, c.columns, terms, alpha, beta).run(elements_of(c));
    });
}

void Engine::assign(const Matrix& c, const Matrix& a, Number alpha) { combine(c, a, a, first_term, alpha, 0); }

void Engine::add(const Matrix& c, Number alpha, const Matrix& a, Number beta, const Matrix& b) {
    if (alpha == 0.0 && beta == 0.0) return combine(c, c, c, no_term, 1, 0);
    if (alpha == 0.0) return assign(c, b, beta);
    if (beta == 0.0) return assign(c, a, alpha);
    combine(c, a, b, both_terms, alpha, beta);
}

void Engine::multiply_elements(const Matrix& c, const Matrix& a, const Matrix& b) {
    combine(c, a, b, element_product, 1, 0);
}

void Engine::multiply_directly(const Matrix& c, Number alpha, const Matrix& a, const Matrix& b, Number beta) {
    on_device({c, a, b}, 1, [&](const cu2clNativeQueue& device, const std::vector<Placed>& operands) {
        kernel(device, "multiply", operands)
            .with(c.rows, c.columns, a.columns, a.reach_before(), a.reach_after(), alpha, beta)
            .run(elements_of(c));
    });
}

void Engine::substitute(const Matrix& a, const Matrix& b) {
    on_device({b, a}, 1, [&](const cu2clNativeQueue& device, const std::vector<Placed>& operands) {
        kernel(device, "solve", operands).with(b.rows, b.columns, a.reach_before(), a.reach_after()).run(b.columns);
    });
}

void Engine::transform_pairs(const Matrix& x, const Matrix& y, bool swaps, const std::array<Number, 4>& matrix) {
    on_device({x, y}, 2, [&](const cu2clNativeQueue& device, const std::vector<Placed>& operands) {
        kernel(device, "rotate_pairs", operands)
            .with(x.rows, cl_int{swaps}, matrix[0], matrix[1], matrix[2], matrix[3])
            .run(x.rows);
    });
}

void Engine::rotate(const Matrix& x, const Matrix& y, const std::array<Number, 4>& matrix) {
    transform_pairs(x, y, false, matrix);
}

void Engine::swap(const Matrix& x, const Matrix& y) { transform_pairs(x, y, true, {}); }

void Engine::reduce(Reduction kind, const Matrix& x, const Matrix& y, const Matrix& result) {
    constexpr int share = 64;
    constexpr int most_items = share * share * share;
    // A partial result takes at most four of the widest numbers, and the later rounds need less than the first.
    const int first_items = std::clamp(divide_up(x.rows, share), 1, most_items);
    const Matrix partials = scratch(4, 2 * first_items, CU2CL_C_64F);
    const Matrix& first = x.is_empty() ? result : x;
    on_device({partials, result, first, x.is_empty() ? result : y}, 2,
              [&](const cu2clNativeQueue& device, const std::vector<Placed>& operands) {
                  // A GPU's neighbouring work-items should read neighbouring elements, and each of a CPU's a run of its
                  // own.
                  const bool interleaves = runtime::traits_of(device.device).runs_items_in_step;
                  int from = -1;
                  int to = 0;
                  for (int count = x.rows, items = first_items;;
                       count = std::exchange(items, divide_up(items, share))) {
                      const bool in_runs = !interleaves || items == 1;
                      kernel(device, "reduce", {operands[2], operands[3], operands[1]})
                          .with(operands[0].buffer, from, to, count, items, in_runs ? divide_up(count, items) : 1,
                                in_runs ? 1 : items, kind)
                          .run(items);
                      if (items == 1) return;
                      from = std::exchange(to, to + items);
                  }
              });
}

Matrix Engine::scratch(int rows, int columns, cu2clDataType type) {
    Matrix made = Matrix::dense(type, nullptr, rows, columns, std::max(rows, 1));
    made.data = scratch_.emplace_back(elements_of(made) * size_of(type)).get();
    return made;
}

Matrix Engine::copy_of(const Matrix& a) {
    const Matrix copy = scratch(a.rows, a.columns, type_);
    assign(copy, a);
    return copy;
}

void Engine::copy_bytes(void* to, const void* from, std::size_t size) {
    runtime::check_api(cu2clMemcpyAsync(to, from, size, cu2clMemcpyDefault, stream_));
    runtime::check_api(cu2clStreamSynchronize(stream_));
}

}  // namespace cu2cl::blas
