// An input is one launch of a capture.
#include "fuzzer.hpp"
#include "scratch.hpp"

void read_input(const std::string& input) { cu2cl::verify::fuzz::compare_with_launch(input); }
