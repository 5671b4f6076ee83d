// What OpenCL C lacks of C++: a stack, a heap, launches, and integers of 128 bits.
#include "ir/builtins/table.hpp"

namespace cu2cl::builtins {
namespace {

void add(Rows& rows, Id id, const char* names, const char* pattern, Effect effect = Effect::None) {
    const std::size_t first = rows.all.size();
    rows.add(names, "", pattern, effect);
    for (std::size_t i = first; i < rows.all.size(); ++i) rows.all[i].id = id;
}

}  // namespace

void add_construct_rows(Rows& rows) {
    rows.topic("");
    add(rows, Id::Trap, "cu2cl_fail", "$N($0, $1)", Effect::Stores);
    add(rows, Id::StackFrames, "cu2cl_frames", "CU2CL_FRAMES($0)");
    add(rows, Id::Allocate, "cu2cl_malloc", "$N($0, $1, $2)", Effect::Stores);
    add(rows, Id::Free, "cu2cl_free", "$N_$R($0, $1, $2)", Effect::Stores);
    add(rows, Id::BeginChild, "cu2cl_begin_launch", "$N($0, $1, $2, $3, $4, $5, $6, $7, $8)", Effect::Stores);
    add(rows, Id::BeginChild, "cu2cl_begin_copy cu2cl_begin_fill", "$N($0, $1, $2)", Effect::Stores);
    add(rows, Id::LastError, "cu2cl_last_error", "$N()");

    add(rows, Id::Int128, "cu2cl_multiply128 cu2cl_divide128 cu2cl_udivide128 cu2cl_remainder128 cu2cl_uremainder128",
        "$N($0, $1)");
    add(rows, Id::Other,
        "cu2cl_add128 cu2cl_subtract128 cu2cl_left128 cu2cl_right128 cu2cl_uright128 cu2cl_less128 cu2cl_uless128 "
        "cu2cl_equal128",
        "$N($0, $1)");
    add(rows, Id::Other, "cu2cl_and128", "$0 & $1");
    add(rows, Id::Other, "cu2cl_or128", "$0 | $1");
    add(rows, Id::Other, "cu2cl_xor128", "$0 ^ $1");
    add(rows, Id::Other, "cu2cl_complement128", "(~$0)");
    add(rows, Id::Other, "cu2cl_negate128 cu2cl_widen128 cu2cl_uwiden128 cu2cl_is_nonzero128", "$N($0)");
    add(rows, Id::Other,
        "cu2cl_float_of128 cu2cl_float_of_u128 cu2cl_double_of128 cu2cl_double_of_u128 cu2cl_float_to128 "
        "cu2cl_double_to128",
        "$N($0)");
}

}  // namespace cu2cl::builtins
