// What holds for a module at a point of its pipeline. docs/ir.md describes the stages.
#pragma once

namespace cu2cl::ir {

/// A set of these; a module from the front end has none.
enum class Stage : unsigned {
    Imported = 0,
    /// Every pointer has an address space, and both sides of a copy agree on it.
    AddressSpaces = 1,
    /// Warp operations and votes have the arguments that their support code takes, or are NVIDIA's instructions.
    CompleteCalls = 2,
    /// The whole group reaches each barrier.
    ConvergedBarriers = 4,
    /// A function names no memory but its parameters, its own variables and read-only tables.
    PassedVariables = 8,
    /// Each kernel has an entry, with an Argument for each of its parameters.
    Entries = 16,
    /// No function calls itself, through others or not.
    NoRecursion = 32,
};

constexpr Stage operator|(Stage a, Stage b) { return Stage{static_cast<unsigned>(a) | static_cast<unsigned>(b)}; }
constexpr Stage without(Stage a, Stage b) { return Stage{static_cast<unsigned>(a) & ~static_cast<unsigned>(b)}; }
constexpr bool has(Stage stage, Stage part) { return without(part, stage) == Stage::Imported; }

}  // namespace cu2cl::ir
