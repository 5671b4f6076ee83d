// A message for a step that may take so long that the program seems to hang.
#pragma once

#include <chrono>
#include <string>
#include <thread>

namespace cu2cl::runtime {

/// Prints the text if it still exists after `patience`.
class SlowNotice {
public:
    SlowNotice(std::chrono::milliseconds patience, std::string text);

private:
    std::jthread timer_;
};

}  // namespace cu2cl::runtime
