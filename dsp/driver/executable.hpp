// A built program, and the QEMU process that runs it.
//
// The process starts with the first launch, and again after a fault. It ends with this object, when too many other
// programs have run since, or with the application, however that ends.
#pragma once

#include <string_view>

#include "common/binary.hpp"
#include "common/protocol.hpp"

namespace cu2cl::dsp {

class Executable {
public:
    explicit Executable(Binary binary) : binary_(std::move(binary)) {}
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    ~Executable();

    const Binary& binary() const { return binary_; }

    /// Runs a kernel to its end, and throws the cause if it crashes. Only the dispatcher's thread may call this: Linux
    /// ties the life of the process to the thread that starts it.
    Counts run(const Launch& launch, std::string_view arguments) const;

private:
    Binary binary_;
};

}  // namespace cu2cl::dsp
