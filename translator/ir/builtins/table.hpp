// The table of CUDA's device functions. It drives translation, diagnostics and docs/coverage.md.
//
// A row's pattern is OpenCL C with these placeholders; each argument appears at most once:
//   $0, $1...  an argument, with the type of CUDA's parameter
//   @0, @1...  an argument, converted to the subject type (see subject_of)
//   $T, $U     the subject type, and the unsigned integer type of its size
//   $V         the type of the second argument
//   $Q, $P     the type of the result, and its address space
//   $S, $R     the address spaces of the first and the last pointer argument
// A name that begins with cu2cl_ is support code, from the .cl files beside this one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/builtins/ids.hpp"
#include "ir/ir.hpp"

namespace cu2cl::builtins {

enum class Effect {
    /// Depends only on its arguments, and on what a pointer among them points to.
    None,
    /// Writes through its pointer arguments, unless they point to const.
    Stores,
    Atomic,
    /// Touches no memory, but must keep its place.
    Ordered,
    /// Every work-item of the group must reach it.
    Barrier,
    /// A barrier that also combines a value from each thread. After CUDA's arguments its pattern gets two more:
    /// whether this thread takes part, and scratch memory.
    BlockVote,
    /// A barrier for the 32 threads of a warp, so it may stand where only some warps go.
    WarpBarrier,
    /// A vote within each warp, so the result differs within the group.
    WarpExchange,
};

struct Builtin {
    std::string name;
    /// The subject types that this row serves, separated by spaces; empty for any.
    std::string types;
    std::string pattern;
    Effect effect = Effect::None;
    /// The heading under which the coverage page lists it; empty for a row that only passes use.
    std::string topic;

    Id id = Id::Other;
    /// A processor has a vector instruction for it. Other maths functions are calls, which no compiler vectorises.
    bool is_instruction = false;
    /// Its first argument names the lanes that meet.
    bool takes_mask = false;
    /// The row that --use_fast_math makes of it, for floats.
    std::string fast_name{};

    /// Whether its OpenCL has that argument; and as the subject type.
    bool uses(std::size_t argument) const;
    bool converts(std::size_t argument) const;
    /// The arguments up to the last that it uses.
    std::size_t argument_count() const;
    /// Whether it is one call of support code, whose prototype converts the arguments.
    bool has_prototype() const;
    bool is_bit_cast() const { return pattern.starts_with("as_") && pattern.find('(') == pattern.rfind('('); }
    bool has_side_effects() const { return effect != Effect::None; }
    bool synchronizes() const { return effect >= Effect::Barrier; }
};

/// Collects rows. `names` are separated by spaces, and `$N` in a pattern stands for each.
class Rows {
public:
    void topic(std::string heading) { topic_ = std::move(heading); }
    void add(std::string_view names, const std::string& types, const std::string& pattern,
             Effect effect = Effect::None);
    /// For float and double, under both `name` and `namef`.
    void add_math(std::string_view names, const std::string& pattern, Effect effect = Effect::None);

    std::vector<Builtin> all;

private:
    std::string topic_;
};

void add_math_rows(Rows& rows);
void add_integer_rows(Rows& rows);
void add_memory_rows(Rows& rows);
void add_group_rows(Rows& rows);
void add_schedule_rows(Rows& rows);
void add_ptx_rows(Rows& rows);
void add_construct_rows(Rows& rows);
void add_ids_and_traits(Rows& rows);

const std::vector<Builtin>& table();
bool has_name(std::string_view name);
/// The first row of that name that serves the type, or null.
const Builtin* find(std::string_view name, const ir::TypeRef& subject);
const Builtin* find(Id id, const ir::TypeRef& subject);
/// The row that NVIDIA's OpenCL has in place of the call's, or null.
const Builtin* native_row(const ir::Expr& call);
/// The row that takes the thread's rank as its argument, in place of one that asks OpenCL for it; or null.
const Builtin* ranked_row(const ir::Expr& call);
/// The row that --use_fast_math puts in place of the call's, or null.
const Builtin* fast_row(const ir::Expr& call);
/// NVIDIA's instruction for a function of cu2cl's cuda_fp16.h; Other if there is none.
Id half_instruction_for(std::string_view function);

/// The type that picks the row: what a leading pointer points to, else the result, but the first argument where the
/// result only describes it (isnan, lrint).
ir::TypeRef subject_of(const ir::Expr& call);

/// Fills in $T, $U and $F, in a pattern or in support code.
std::string instantiate_type(std::string text, const ir::Type& subject);

/// The pattern of a call's row, with all but the arguments filled in.
std::string pattern_for(const ir::Expr& call);

/// Whether the expression is a call of that built-in.
inline bool is(const ir::Expr& expr, Id id) { return expr.builtin && expr.builtin->id == id; }

/// The table as Markdown.
std::string coverage_section();

}  // namespace cu2cl::builtins
