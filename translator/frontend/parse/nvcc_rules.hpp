// Makes Clang judge declarations as nvcc does.
#pragma once

#include <clang/Sema/ParsedAttr.h>

#include <string_view>

namespace cu2cl::frontend {

/// What nvcc allows too, but could change the meaning of a file that does not need it. So it is granted only after
/// the error that it cures.
struct Leniency {
    /// Qualifiers may depend on __CUDA_ARCH__, since each side's pass checks only its own functions.
    bool ignores_other_side = false;
    /// A template may use a type that is completed after it.
    bool reads_templates_last = false;

    /// False if the errors ask for nothing more.
    bool grow_for(std::string_view errors, bool for_device);
    void apply_to(clang::LangOptions& language) const;
};

/// Gives each function the `__host__` and `__device__` of all its declarations. Clang would take them for overloads.
class NvccRules {
public:
    NvccRules(clang::Sema& sema, const Leniency& leniency);

    /// Call at the last token, and then once the unit has ended.
    void end_declarations();
    void read_remaining_templates();

private:
    void apply_to_all_functions(const char* attribute);

    clang::Sema& sema_;
    clang::AttributeFactory factory_;
    clang::AttributePool attributes_{factory_};
};

}  // namespace cu2cl::frontend
