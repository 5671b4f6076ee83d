// Formats the records that printf and assert write in kernels. docs/module-format.md defines their layout.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <cstdint>
#include <span>

namespace cu2cl::runtime {

/// Appends the text of `records` to `output`, up to the first record that is incomplete.
void format_log_records(std::span<const std::uint32_t> records, KernelOutput& output);

}  // namespace cu2cl::runtime
