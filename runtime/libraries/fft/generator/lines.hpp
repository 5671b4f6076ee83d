// The transform of one line of an array, as stages that hand it back and forth between two buffers, `ping` and `pong`.
// The first stage reads the array and the last writes it, and nothing is written before the whole line has been read.
#pragma once

#include <functional>
#include <string>

#include "code.hpp"
#include "tables.hpp"

namespace cu2cl::fft {

/// Returns the expression of the complex element at an index.
using Load = std::function<std::string(const std::string& index)>;
/// Writes the statement that stores a named value at an index.
using Store = std::function<void(const std::string& index, const std::string& value)>;

class LineWriter {
public:
    LineWriter(Code& code, Tables& tables) : code_(code), tables_(tables) {}

    void complex(std::uint64_t n, bool inverse, const Load& load, const Store& store);
    /// An even number of samples is loaded or stored in pairs, as n / 2 complex numbers. An odd number is taken one by
    /// one, as real parts.
    void from_real(std::uint64_t n, const Load& samples, const Store& bins);
    void to_real(std::uint64_t n, const Load& bins, const Store& samples);

    /// How many elements each of the two buffers needs for what was written.
    std::uint64_t buffer_elements() const { return buffer_elements_; }

private:
    struct Buffer {
        Load load;
        Store store;
    };

    Buffer next_buffer(std::uint64_t elements);
    /// Without `store`, the bins stay in a buffer, whose Load is returned.
    Load transform(std::uint64_t n, bool inverse, const Load& load, const Store& store);
    Load stages(std::uint64_t n, bool inverse, Load load, const Store& store);
    void stage(std::uint64_t done, std::uint64_t radix, std::uint64_t rest, bool inverse, const Load& load,
               const Store& store);
    Load convolution(std::uint64_t n, bool inverse, const Load& load, const Store& store);
    void mix_mirrored_bins(std::uint64_t n, bool inverse, const Load& load, const Store& store);

    Code& code_;
    Tables& tables_;
    bool next_is_ping_ = true;
    std::uint64_t buffer_elements_ = 0;
};

}  // namespace cu2cl::fft
