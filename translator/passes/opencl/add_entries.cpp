// An OpenCL argument cannot be a pointer into the middle of a buffer, a bool, or a struct that holds either. The code
// that rebuilds CUDA's parameters goes into a wrapper, to keep it out of the kernel. Only a kernel that declares
// __local variables gets it as its first lines instead: calling such a kernel from another is implementation-defined.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Variable;
using Kind = ir::Argument::Kind;

/// Drivers place an argument at a multiple of this at best, while their compilers count on the type's alignment.
constexpr std::uint64_t argument_alignment = 16;

bool is_illegal_argument(const ir::Type& type) { return type.is_pointer() || type.is(ir::Scalar::Bool); }

bool points_to_pointers(const ir::Type& type) { return type.is_pointer() && ir::innermost(type.element)->is_pointer(); }

/// The part of `object` that lies `offset` bytes in, and is a pointer.
Expr pointer_in(Expr object, std::uint64_t offset) {
    const ir::Type& type = *object.type;
    if (type.is_pointer()) return object;
    if (type.is_array()) {
        const std::uint64_t size = size_of(*type.element);
        return pointer_in(
            ir::index(ir::decay(std::move(object)), ir::integer(static_cast<std::int64_t>(offset / size))),
            offset % size);
    }
    type.record->is_parameter = true;
    const auto field = std::ranges::find_if(
        type.record->fields, [&](const auto& one) { return offset < one->offset + size_of(*one->type); });
    return pointer_in(ir::member(std::move(object), field->get()), offset - (*field)->offset);
}

class EntryBuilder {
public:
    EntryBuilder(ir::Module& module, ir::Kernel& kernel, const Limits& limits,
                 std::map<const ir::Record*, ir::TypeRef>& byte_records)
        : module_(module),
          kernel_(kernel),
          limits_(limits),
          byte_records_(byte_records),
          is_wrapper_(kernel.static_shared_bytes == 0 && !kernel.form.is_own_entry) {}

    void build() {
        ir::Function& body = *kernel_.body;
        choose_buffered_values();
        for (std::size_t i = 0; i < body.parameters.size(); ++i) {
            body.parameters[i]->stands_for ? add_variable(*body.parameters[i]) : add_parameter(*body.parameters[i], i);
        }
        trailing_.insert(trailing_.end(), kernel_.form.loop_arguments.begin(), kernel_.form.loop_arguments.end());
        for (const auto& [variable, argument] : trailing_) add_argument(variable, argument);

        if (!is_wrapper_) {
            body.parameters = arguments_;
            body.is_kernel = true;
            if (!prologue_.empty() && !body.body.empty()) body.body[0].trivia.blank_line_before = true;
            body.body.insert(body.body.begin(), prologue_.begin(), prologue_.end());
            kernel_.entry = &body;
            return;
        }
        body.is_kernel = std::ranges::none_of(body.parameters, [](const Variable* parameter) {
            return parameter->type->is_record() || parameter->type->is(ir::Scalar::Bool) ||
                   points_to_pointers(*parameter->type);
        });
        kernel_.entry = &body;
        const auto is_unchanged = [](const Expr& value) { return value.is(Expr::Kind::Variable); };
        if (body.is_kernel && std::ranges::all_of(values_, is_unchanged)) return;

        kernel_.entry = module_.add_function(body.name + "_entry", ir::void_type());
        kernel_.entry->is_kernel = true;
        kernel_.entry->parameters = arguments_;
        kernel_.entry->body = std::move(prologue_);
        kernel_.entry->body.push_back(ir::statement(ir::call(&body, std::move(values_))));
    }

private:
    /// All structs if the target takes none by value. Else the largest, until the arguments fit in its limit.
    void choose_buffered_values() {
        constexpr std::uint64_t word = 8;
        std::uint64_t bytes = 2 * word * kernel_.pointers.size();
        for (const auto& [variable, argument] : kernel_.form.loop_arguments) bytes += size_of(*variable->type);
        std::multimap<std::uint64_t, const Variable*, std::greater<>> structs;
        for (const Variable* parameter : kernel_.body->parameters) {
            const ir::Type& type = *parameter->type;
            if (type.is_record() && !limits_.takes_structs) buffered_.insert(parameter);
            bytes += parameter->stands_for ? word : type.is_pointer() ? 0 : size_of(type);
            if (type.is_record() && size_of(type) > word) structs.emplace(size_of(type), parameter);
        }
        for (const auto& [size, parameter] : structs) {
            if (limits_.argument_bytes == 0 || bytes <= limits_.argument_bytes) break;
            buffered_.insert(parameter);
            bytes -= size - word;
        }
    }

    /// A driver aligns local memory by the argument's type, which may not be a pointer to pointers.
    void add_local(Variable& parameter, const Variable& original) {
        const ir::Argument local{Kind::Local, 0, &original};
        const std::uint64_t alignment = std::max(original.alignment, alignment_of(*original.type));
        if (original.alignment == 0 && alignment <= argument_alignment && !points_to_pointers(*parameter.type)) {
            return values_.push_back(add_argument(own(parameter), local));
        }
        const auto lanes = static_cast<unsigned>(std::clamp<std::uint64_t>(alignment / 8, 2, 16));
        const ir::TypeRef aligned = ir::pointer_to(ir::vector_type(ir::Scalar::ULong, lanes), ir::Space::Local);
        give(parameter, ir::cast(parameter.type, add_aligned(parameter.name + "_memory", aligned, local, alignment)));
    }

    Expr add_aligned(const std::string& name, const ir::TypeRef& type, ir::Argument argument, std::uint64_t alignment) {
        if (alignment <= local_memory_alignment) return add_trailing(name, type, argument);
        argument.spare_bytes = alignment;
        return ir::call_builtin(
            builtins::Id::AlignLocal, ir::pointer_to(ir::void_type(), ir::Space::Local),
            {add_trailing(name, type, argument), ir::integer(static_cast<std::int64_t>(alignment))});
    }

    /// Declares `copy` with the value of a struct parameter.
    void receive(const Variable& parameter, std::size_t position, Variable* copy) {
        const ir::TypeRef type = copy->type;
        const std::string name = parameter.name + "_value";
        if (buffered_.contains(&parameter)) {
            const ir::TypeRef fixed = ir::modified(type, [](ir::Type& pointee) { pointee.is_const = true; });
            const Expr buffer = add_argument(module_.add_variable(name, ir::pointer_to(fixed, ir::Space::Global)),
                                             {Kind::ValueBuffer, position});
            return prologue_.push_back(ir::declare(copy, ir::deref(buffer)));
        }
        const bool is_overaligned = alignment_of(*type) > argument_alignment;
        const bool is_raw = is_overaligned || ir::contains(*type, is_illegal_argument);
        Expr passed =
            add_argument(module_.add_variable(name, is_raw ? bytes_of(*type->record) : type), {Kind::Value, position});
        if (!is_raw) return prologue_.push_back(ir::declare(copy, std::move(passed)));
        Expr bytes = ir::address_of(std::move(passed));
        if (!is_overaligned) {
            return prologue_.push_back(
                ir::declare(copy, ir::deref(ir::cast(ir::pointer_to(type, ir::Space::Private), std::move(bytes)))));
        }
        Expr size = ir::make(Expr::Kind::SizeOf, ir::scalar_type(ir::Scalar::ULong));
        size.subject = type;
        prologue_.push_back(ir::declare(copy));
        prologue_.push_back(
            ir::statement(ir::call_builtin(builtins::Id::CopyBytes, ir::pointer_to(ir::void_type(), ir::Space::Private),
                                           {ir::address_of(ir::reference(copy)), std::move(bytes), std::move(size)})));
    }

    Expr add_argument(Variable* variable, ir::Argument argument) {
        arguments_.push_back(variable);
        kernel_.arguments.push_back(argument);
        return ir::reference(variable);
    }

    Expr add_trailing(const std::string& name, const ir::TypeRef& type, ir::Argument argument) {
        trailing_.emplace_back(module_.add_variable(name, type), argument);
        return ir::reference(trailing_.back().first);
    }

    /// The parameter itself where the kernel is its own entry, else the wrapper's copy.
    Variable* own(Variable& parameter) {
        if (!is_wrapper_) return &parameter;
        return module_.add_variable(parameter.name, ir::unqualified(parameter.type));
    }

    void give(Variable& parameter, Expr value) {
        if (is_wrapper_) return values_.push_back(std::move(value));
        prologue_.push_back(ir::declare(&parameter, std::move(value)));
    }

    Expr advanced(const Expr& buffer, const ir::TypeRef& type, std::size_t pointer) {
        const std::string name = join(words_in(kernel_.pointers[pointer].path), "_") + "_offset";
        const Expr offset = add_trailing(name, ir::scalar_type(ir::Scalar::Long), {Kind::BufferOffset, pointer});
        return ir::call_builtin(builtins::Id::Advance, ir::unqualified(type), {buffer, offset});
    }

    /// All extern __shared__ arrays are one block, which CUDA aligns to 16 bytes or more. A driver aligns by the type.
    Expr add_dynamic_shared() {
        std::uint64_t alignment = 16;
        for (const Variable* parameter : kernel_.body->parameters) {
            const Variable* array = parameter->stands_for;
            if (array && array->storage == ir::Storage::DynamicShared && !array->is_local_argument)
                alignment = std::max({alignment, array->alignment, alignment_of(*array->type)});
        }
        const auto longs = static_cast<unsigned>(std::min<std::uint64_t>(alignment / 8, 16));
        const ir::TypeRef type = ir::pointer_to(
            alignment == 16 ? ir::vector_type(ir::Scalar::UInt, 4) : ir::vector_type(ir::Scalar::ULong, longs),
            ir::Space::Local);
        return add_aligned("dynamic_shared", type, {Kind::DynamicShared}, alignment);
    }

    void add_variable(Variable& parameter) {
        const Variable& original = *parameter.stands_for;
        if (original.is_local_argument) return add_local(parameter, original);
        if (original.storage != ir::Storage::DynamicShared) {
            const Kind kind = original.storage == ir::Storage::Log            ? Kind::Log
                              : original.storage == ir::Storage::PointerTable ? Kind::PointerTable
                                                                              : Kind::Variable;
            values_.push_back(add_argument(own(parameter), {kind, 0, &original}));
            return;
        }
        if (!dynamic_shared_) dynamic_shared_ = add_dynamic_shared();
        give(parameter, ir::cast(parameter.type, *dynamic_shared_));
    }

    void add_parameter(Variable& parameter, std::size_t position) {
        const ir::Argument by_value{Kind::Value, position};
        const auto first_pointer = static_cast<std::size_t>(
            std::ranges::find(kernel_.pointers, position, &ir::PointerArgument::parameter) - kernel_.pointers.begin());
        if (parameter.type->is_pointer()) {
            if (!is_wrapper_)
                parameter.type = ir::modified(parameter.type, [](ir::Type& type) { type.is_const = false; });
            const Expr buffer = add_argument(own(parameter), {Kind::Buffer, first_pointer});
            Expr pointer = advanced(buffer, parameter.type, first_pointer);
            is_wrapper_ ? values_.push_back(std::move(pointer))
                        : prologue_.push_back(ir::statement(ir::assign(buffer, std::move(pointer))));
        } else if (parameter.type->is(ir::Scalar::Bool)) {
            Variable* byte =
                module_.add_variable(parameter.name + (is_wrapper_ ? "" : "_byte"), ir::scalar_type(ir::Scalar::UChar));
            give(parameter, ir::implicit_cast(parameter.type, add_argument(byte, by_value)));
        } else if (parameter.type->is_record()) {
            add_record(parameter, position, first_pointer);
        } else {
            values_.push_back(add_argument(own(parameter), by_value));
        }
    }

    void add_record(Variable& parameter, std::size_t position, std::size_t pointer) {
        // Always a copy: PoCL and Intel's emulator let all work-items write to one argument.
        Variable* copy = own(parameter);
        copy->type = ir::unqualified(parameter.type);
        receive(parameter, position, copy);
        values_.push_back(ir::reference(copy));
        for (; pointer < kernel_.pointers.size() && kernel_.pointers[pointer].parameter == position; ++pointer) {
            const ir::PointerArgument& held = kernel_.pointers[pointer];
            const Expr field = pointer_in(ir::reference(copy), held.offset);
            const Expr buffer =
                add_trailing(join(words_in(held.path), "_"), ir::pointer_to(ir::void_type(), ir::Space::Global),
                             {Kind::Buffer, pointer});
            prologue_.push_back(ir::statement(ir::assign(field, advanced(buffer, field.type, pointer))));
        }
    }

    ir::TypeRef bytes_of(const ir::Record& record) {
        ir::TypeRef& type = byte_records_[&record];
        if (type) return type;
        ir::Record& bytes = module_.records.emplace_back();
        bytes.name = record.name + "_bytes";
        bytes.trivia.leading = {fmt::format(
            "// A kernel argument may not {}, so a {} arrives as its bytes.",
            record.alignment > argument_alignment ? "be aligned to over 16 bytes" : "hold pointers or bools",
            record.name)};
        bytes.size = record.size;
        bytes.alignment = std::min(record.alignment, argument_alignment);
        bytes.is_overaligned = record.alignment > 1;
        bytes.fields.push_back(std::make_unique<ir::Field>(
            ir::Field{"bytes", ir::array_of(ir::scalar_type(ir::Scalar::UChar), record.size), 0, {}}));
        return type = ir::record_type(&bytes);
    }

    ir::Module& module_;
    ir::Kernel& kernel_;
    const Limits& limits_;
    std::map<const ir::Record*, ir::TypeRef>& byte_records_;
    bool is_wrapper_;
    std::vector<Variable*> arguments_;
    /// Plumbing, which goes after the arguments that the user knows.
    std::vector<std::pair<Variable*, ir::Argument>> trailing_;
    ir::Block prologue_;
    /// What the wrapper passes to the kernel.
    std::vector<Expr> values_;
    std::optional<Expr> dynamic_shared_;
    std::set<const Variable*> buffered_;
};

}  // namespace

void add_entries(ir::Module& module, const Limits& limits) {
    std::map<const ir::Record*, ir::TypeRef> byte_records;
    for (ir::Kernel& kernel : module.kernels) EntryBuilder(module, kernel, limits, byte_records).build();
}

}  // namespace cu2cl::passes
