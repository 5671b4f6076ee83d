// `cu2cl compare` and `cu2cl replay`, which share their tolerances and their output.
#pragma once

#include <cu2cl/compare.hpp>

#include <string>

#include "capture/replay.hpp"

namespace cu2cl::cli {

struct VerdictOptions {
    Tolerance tolerance;
    std::string shape;
    bool json = false;
    std::string report;
};

struct CompareOptions {
    std::string reference;
    std::string port;
    std::string dtype;
    VerdictOptions verdict;
};

struct ReplayOptions {
    verify::ReplayRequest request;
    VerdictOptions verdict;
};

int compare(const CompareOptions& options);
int replay(const ReplayOptions& options);

}  // namespace cu2cl::cli
