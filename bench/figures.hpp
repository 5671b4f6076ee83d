// The results of a benchmark, as a table, or with --json for bench/run.py.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::bench {

struct Figure {
    std::string measure;
    double ours;
    double reference;
    const char* unit;
};

inline void print_figures(const std::vector<Figure>& figures, int argc, char** argv) {
    const bool json = argc > 1 && std::string_view(argv[argc - 1]) == "--json";
    if (!json) std::printf("%-64s %10s %10s\n", "", "ours", "reference");
    for (const Figure& figure : figures) {
        if (json) {
            std::printf(R"(%s{"measure": "%s", "ours": %g, "reference": %g, "unit": "%s"})",
                        &figure == &figures.front() ? "[" : ",\n ", figure.measure.c_str(), figure.ours,
                        figure.reference, figure.unit);
        } else {
            std::printf("%-64s %10.2f %10.2f %s\n", figure.measure.c_str(), figure.ours, figure.reference, figure.unit);
        }
    }
    if (json) std::puts("]");
}

}  // namespace cu2cl::bench
