// Histograms over a device.
#pragma once

#include "queue.h"

namespace cu2cl::parallel {

/// The bin of a sample, or -1.
template <class T>
struct EvenBins {
    T lower, upper;
    int bins;

    /// The product of a sample and the number of bins must fit in 64 bits.
    bool is_valid() const {
        if constexpr (std::is_integral_v<T>) {
            if (bins > 0 && 0ull + upper - lower > ULLONG_MAX / bins) return false;
        }
        return bins >= 0;
    }

    __device__ int operator()(T sample) const {
        if (!(sample >= lower && sample < upper)) return -1;
        if constexpr (std::is_integral_v<T>) {
            using Wide = unsigned long long;
            return int((Wide(sample) - Wide(lower)) * bins / (Wide(upper) - Wide(lower)));
        } else {
            return min(int(Real(sample - lower) * Real(T(bins) / (upper - lower))), bins - 1);
        }
    }

    using Real = std::conditional_t<sizeof(T) == 8, double, float>;
};

template <class Level>
struct RangeBins {
    const Level* levels;
    int bins;

    bool is_valid() const { return bins >= 0; }

    __device__ int operator()(Level sample) const {
        int above = 0;
        for (int limit = bins + 1; above < limit;) {
            const int guess = (above + limit) / 2;
            if (sample < levels[guess]) {
                limit = guess;
            } else {
                above = guess + 1;
            }
        }
        return above > bins ? -1 : above - 1;
    }
};

/// One channel of the pixels in a part of an image.
template <class In>
struct ChannelSamples {
    In in;
    Index row_pixels, row_stride;
    int channels, channel;

    __device__ auto operator[](Index i) {
        const Index row = row_stride == row_pixels * channels ? 0 : i / row_pixels;
        return in[row * row_stride + (i - row * row_pixels) * channels + channel];
    }
};

constexpr int histogram_tile = 64 * block_threads, most_shared_bins = 4096;

/// A block counts in shared memory if the bins fit.
template <class In, class Bins, class Counter>
__global__ void count_bins(In in, Index count, Bins bin_of, Counter* histogram) {
    __shared__ unsigned seen[most_shared_bins];
    const int shared_bins = bin_of.bins <= most_shared_bins ? bin_of.bins : 0;
    const Index begin = Index(blockIdx.x) * histogram_tile, end = min(begin + histogram_tile, count);
    for (int bin = threadIdx.x; bin < shared_bins; bin += block_threads) seen[bin] = 0;
    __syncthreads();
    for (Index i = begin + threadIdx.x; i < end; i += block_threads) {
        const int bin = bin_of(in[i]);
        if (bin >= 0 && shared_bins > 0) atomicAdd(&seen[bin], 1u);
        if (bin >= 0 && shared_bins == 0) atomicAdd(&histogram[bin], Counter(1));
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < shared_bins; bin += block_threads) {
        if (seen[bin] != 0) atomicAdd(&histogram[bin], Counter(seen[bin]));
    }
}

template <class In, class Bins, class Counter>
void enqueue_histogram(Queue& queue, In in, Index count, Bins bin_of, Counter* histogram) {
    if (!queue.is_real || bin_of.bins == 0) return;
    queue.note(cudaMemsetAsync(histogram, 0, bin_of.bins * sizeof(Counter), queue.stream));
    if (count <= 0) return;
    count_bins<In, Bins, Counter>
        <<<parts_of(count, histogram_tile), block_threads, 0, queue.stream>>>(in, count, bin_of, histogram);
}

}  // namespace cu2cl::parallel
