// The steps that turn a set of CUDA files into the texts of their port. Nothing here writes a file.
#pragma once

#include <deque>

#include "driver/device_link.hpp"
#include "driver/units.hpp"
#include "host/host.hpp"

namespace cu2cl::driver {

/// By their places in the output folder.
using Files = std::map<std::filesystem::path, std::string>;

/// The names of kernels that the request has, and those that the program has.
struct KernelNames {
    std::set<std::string> all;
    /// Those of --only and --fpga that name a kernel.
    std::set<std::string> matched;

    /// Throws UsageError, with the list of kernels, for a name that matches none.
    void check(const TranslationRequest& request, bool is_lowered) const;
};

/// Call the steps in order. Each needs `compiler_errors` to be empty, and adds to `refusals`.
class Port {
public:
    /// Parses the units, `jobs` at a time.
    Port(const TranslationRequest& request, Sources sources, unsigned jobs);

    void link(bool has_all_files);
    /// Adds the .cl files and manifests of one unit.
    void lower(std::size_t unit);
    void convert_host_code();
    /// All three, for all units, and a check that the host code compiles.
    void finish();

    bool has_failed() const { return !compiler_errors.empty() || !refusals.empty(); }
    /// As it is printed.
    std::string errors() const;
    /// The files that were read, with their checksums.
    std::map<std::string, std::string> inputs() const;

    /// Each unit has the standard by which it was read; see parse_unit in port.cpp.
    Sources sources;
    std::deque<frontend::ParsedFile> parsed;
    DeviceLink device_link;
    host::HostPort host;
    Files files;
    KernelNames names;
    std::string compiler_errors;
    Diagnostics refusals;
    /// As they are printed.
    std::string warnings;

private:
    void parse(bool exports, unsigned jobs);
    void assign_places();
    void prepare_host_units();
    host::ConvertedFiles converted(Diagnostics& found) const;
    Diagnostics check(const host::ConvertedFiles& host_files) const;
    void lend_symbols();

    const TranslationRequest& request_;
};

frontend::ParseOptions parse_options_for(const Unit& unit);

/// Calls `work` with 0 to `count` - 1, on up to `jobs` threads whose stacks are deep enough for a translation.
void for_each_index(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace cu2cl::driver
