#include "frontend/import/ptx.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend {
namespace {

using ir::Expr;
using ir::Scalar;
using Words = std::vector<std::string>;

/// Thrown where the instruction turns out to have no portable form.
struct NotPortable : std::exception {};

void require(bool holds) {
    if (!holds) throw NotPortable();
}

ir::TypeRef type_named(const std::string& suffix) {
    static const std::map<std::string, Scalar> types{
        {"s8", Scalar::Char},    {"u8", Scalar::UChar},   {"b8", Scalar::UChar},  {"s16", Scalar::Short},
        {"u16", Scalar::UShort}, {"b16", Scalar::UShort}, {"s32", Scalar::Int},   {"u32", Scalar::UInt},
        {"b32", Scalar::UInt},   {"s64", Scalar::Long},   {"u64", Scalar::ULong}, {"b64", Scalar::ULong},
        {"f32", Scalar::Float},  {"f64", Scalar::Double}};
    return types.contains(suffix) ? ir::scalar_type(types.at(suffix)) : nullptr;
}

/// A register's bits as another type.
Expr as(const ir::TypeRef& type, Expr bits) {
    require(bits.type->is(ir::Type::Kind::Scalar) && type->is(ir::Type::Kind::Scalar));
    if (type->is_floating() == bits.type->is_floating()) return ir::exactly(type, std::move(bits));
    require(ir::size_of(*type) == ir::size_of(*bits.type));
    const ir::TypeRef own = bits.type;
    return ir::call_builtin(builtins::Id::BitCast, ir::scalar_type(type->scalar), {ir::exactly(own, std::move(bits))});
}

class Instruction {
public:
    Instruction(std::string text, const std::vector<Expr>& operands) : operands_(operands) {
        std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t' || c == '\r'; }, ' ');
        text = replace_all(std::move(text), "%%", "%");
        const std::size_t first = text.find_first_not_of(" {");
        const std::size_t end = text.find(';');
        if (first == std::string::npos) return;
        require(end != std::string::npos && text.find_first_not_of(" }", end + 1) == std::string::npos);
        const std::size_t gap = text.find_first_of(" ;%[{", first);
        opcode_ = split(text.substr(first, gap - first), '.');
        bool in_braces = false;
        for (const std::string& word : split(replace_all(text.substr(gap, end - gap), " ", ""), ',')) {
            if (!in_braces) arguments_.emplace_back();
            in_braces = (in_braces || word.starts_with('{')) && !word.ends_with('}');
            arguments_.back().push_back(replace_all(replace_all(word, "{", ""), "}", ""));
        }
        require(!opcode_.empty());
        type_ = type_named(opcode_.back());
        if (type_) opcode_.pop_back();
        require(!opcode_.empty());
    }

    ir::Block translated() const {
        if (opcode_.empty() || opcode_[0] == "prefetch") return {};
        const std::string name = join(opcode_, ".");
        if (name == "bar.sync" && arguments_ == std::vector<Words>{{"0"}})
            return {ir::statement(ir::call_builtin("__syncthreads", ir::void_type(), {}))};
        if (arguments_.empty()) return {ir::statement(row(name, ir::void_type(), {}))};
        require(type_ != nullptr);
        if (name == "activemask") return {assignment(single(0), ir::call_builtin("__activemask", type_, {}))};
        if (opcode_[0] == "ld" || opcode_[0] == "st") return access();
        if (name == "mov") return move();

        std::vector<Expr> sources;
        for (std::size_t i = 1; i < arguments_.size(); ++i) sources.push_back(source(single(i), type_));
        // An approximation may flush denormals or not.
        return {assignment(single(0), row(replace_all(name, "approx.ftz", "approx"), type_, std::move(sources)))};
    }

private:
    const std::string& single(std::size_t position) const {
        require(position < arguments_.size() && arguments_[position].size() == 1);
        return arguments_[position][0];
    }

    static Expr row(const std::string& name, const ir::TypeRef& type, std::vector<Expr> sources) {
        const builtins::Builtin* found = builtins::find("ptx." + name, type);
        require(found != nullptr);
        require(found->argument_count() == sources.size());
        return ir::call_builtin("ptx." + name, type, std::move(sources));
    }

    static std::int64_t number(const std::string& word) {
        char* end = nullptr;
        const auto bits = static_cast<std::int64_t>(std::strtoull(word.c_str(), &end, 0));
        require(!word.empty() && (*end == '\0' || std::string_view(end) == "U"));
        return bits;
    }

    const Expr& operand(const std::string& word) const {
        require(word.starts_with('%'));
        const auto position = static_cast<std::size_t>(number(word.substr(1)));
        require(position < operands_.size());
        return operands_[position];
    }

    Expr source(const std::string& word, const ir::TypeRef& type) const {
        static const std::map<std::string, ir::Query> queries{{"%tid", ir::Query::LocalId},
                                                              {"%ntid", ir::Query::LocalSize},
                                                              {"%ctaid", ir::Query::GroupId},
                                                              {"%nctaid", ir::Query::GroupCount}};
        if (const Words parts = split(word, '.'); parts.size() == 2 && queries.contains(parts[0]))
            return as(type, ir::work_item(queries.at(parts[0]), parts[1][0] - 'x'));
        if (builtins::has_name("ptx." + word)) return as(type, row(word, ir::scalar_type(Scalar::UInt), {}));
        if (word.starts_with('%')) return as(type, operand(word));
        require(type->is_integer());
        return ir::integer(number(word), type->scalar);
    }

    ir::Stmt assignment(const std::string& word, Expr result) const {
        const Expr& target = operand(word);
        require(ir::is_place(target));
        const bool converts = target.type->is_integer() && result.type->is_integer();
        return ir::statement(ir::assign(
            target, converts ? ir::implicit_cast(target.type, std::move(result)) : as(target.type, std::move(result))));
    }

    /// Where several outputs are written one by one, none may be read afterwards.
    void require_apart(const Words& targets, const Expr& input) const {
        for (std::size_t i = 0; i + 1 < targets.size(); ++i) {
            const ir::Variable* written = ir::root_variable(operand(targets[i]));
            require(written && !ir::any_expr(input, [&](const Expr& part) { return part.variable == written; }));
        }
    }

    ir::Block move() const {
        require(arguments_.size() == 2);
        const Words& targets = arguments_[0];
        const Words& sources = arguments_[1];
        if (targets.size() == 1 && sources.size() == 1) return {assignment(targets[0], source(sources[0], type_))};
        require(type_->is(Scalar::ULong) && targets.size() * sources.size() == 2);
        const ir::TypeRef half = ir::scalar_type(Scalar::UInt);
        if (targets.size() == 1) {
            const Expr high = ir::binary(ir::Op::ShiftLeft, ir::cast(type_, source(sources[1], half)), ir::integer(32));
            return {assignment(targets[0],
                               ir::binary(ir::Op::BitOr, high, ir::implicit_cast(type_, source(sources[0], half))))};
        }
        const Expr whole = source(sources[0], type_);
        require_apart(targets, whole);
        return {assignment(targets[0], ir::cast(half, whole)),
                assignment(targets[1], ir::cast(half, ir::binary(ir::Op::ShiftRight, whole, ir::integer(32))))};
    }

    ir::Block access() const {
        static const Words hints = split(
            "global nc ca cs lu wb wt v2 v4 L1::no_allocate L1::evict_first L1::evict_last L2::64B L2::128B L2::256B");
        const bool loads = opcode_[0] == "ld";
        ir::TypeRef element = type_;
        for (auto modifier = opcode_.begin() + 1; modifier != opcode_.end(); ++modifier) {
            // These pass the cache that is private to a block.
            const bool is_volatile = *modifier == "volatile" || *modifier == "cg" || *modifier == "cv";
            require(is_volatile || std::ranges::count(hints, *modifier) > 0);
            if (is_volatile) element = ir::modified(element, [](ir::Type& type) { type.is_volatile = true; });
        }
        const std::string& bracketed = single(loads ? 1 : 0);
        require(arguments_.size() == 2 && bracketed.starts_with('[') && bracketed.ends_with(']'));
        const Words address = split(bracketed.substr(1, bracketed.size() - 2), '+');
        require(address.size() == 1 || address.size() == 2);
        const auto size = static_cast<std::int64_t>(ir::size_of(*element));
        const std::int64_t offset = address.size() == 2 ? number(address[1]) : 0;
        require(offset % size == 0);

        Expr pointer = operand(address[0]);
        if (loads) element = ir::modified(element, [](ir::Type& type) { type.is_const = true; });
        const bool is_typed = pointer.type->is_pointer() && ir::same_shape(*pointer.type->element, *element) &&
                              !element->is_volatile && (loads || !pointer.type->element->is_const);
        if (!is_typed) pointer = ir::cast(ir::pointer_to(element), std::move(pointer));
        const Words& registers = arguments_[loads ? 0 : 1];
        if (loads) require_apart(registers, pointer);
        ir::Block out;
        for (const std::string& word : registers) {
            const std::int64_t position = offset / size + static_cast<std::int64_t>(out.size());
            const Expr cell =
                position == 0 && registers.size() == 1 ? ir::deref(pointer) : ir::index(pointer, ir::integer(position));
            out.push_back(loads ? assignment(word, cell) : ir::statement(ir::assign(cell, source(word, type_))));
        }
        return out;
    }

    const std::vector<Expr>& operands_;
    Words opcode_;
    /// Null if the opcode has none.
    ir::TypeRef type_;
    /// One word each, or those inside braces.
    std::vector<Words> arguments_;
};

}  // namespace

std::optional<ir::Block> portable_ptx(const std::string& text, const std::vector<ir::Expr>& operands) {
    try {
        return Instruction(text, operands).translated();
    } catch (const NotPortable&) {
        return {};
    }
}

}  // namespace cu2cl::frontend
