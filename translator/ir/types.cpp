#include "ir/types.hpp"

#include "ir/host_pointers.hpp"

#include <algorithm>
#include <array>

namespace cu2cl::ir {
namespace {

struct ScalarTraits {
    const char* name;
    unsigned size;
    bool is_signed;
};

const ScalarTraits& traits_of(Scalar scalar) {
    static constexpr std::array<ScalarTraits, 11> traits{{
        {"bool", 1, false},
        {"char", 1, true},
        {"uchar", 1, false},
        {"short", 2, true},
        {"ushort", 2, false},
        {"int", 4, true},
        {"uint", 4, false},
        {"long", 8, true},
        {"ulong", 8, false},
        {"float", 4, true},
        {"double", 8, true},
    }};
    return traits.at(static_cast<std::size_t>(scalar));
}

TypeRef make(Type::Kind kind, const std::function<void(Type&)>& fill) {
    auto type = std::make_shared<Type>();
    type->kind = kind;
    fill(*type);
    return type;
}

}  // namespace

bool Type::is_signed() const { return kind == Kind::Scalar && traits_of(scalar).is_signed; }

TypeRef void_type() { return std::make_shared<Type>(); }

TypeRef scalar_type(Scalar scalar) {
    return make(Type::Kind::Scalar, [&](Type& type) { type.scalar = scalar; });
}

TypeRef vector_type(Scalar scalar, unsigned lanes) {
    return make(Type::Kind::Vector, [&](Type& type) {
        type.scalar = scalar;
        type.count = lanes;
    });
}

TypeRef pointer_to(TypeRef pointee, Space space) {
    return make(Type::Kind::Pointer, [&](Type& type) {
        type.element = std::move(pointee);
        type.space = space;
    });
}

TypeRef array_of(TypeRef element, std::uint64_t count) {
    return make(Type::Kind::Array, [&](Type& type) {
        type.element = std::move(element);
        type.count = count;
    });
}

TypeRef record_type(Record* record) {
    return make(Type::Kind::Record, [&](Type& type) { type.record = record; });
}

TypeRef modified(const TypeRef& type, const std::function<void(Type&)>& change) {
    auto copy = std::make_shared<Type>(*type);
    change(*copy);
    return copy;
}

TypeRef with_element(const TypeRef& type, TypeRef element) {
    return modified(type, [&](Type& copy) { copy.element = std::move(element); });
}

TypeRef unqualified(const TypeRef& type) {
    if (type->is_array()) return with_element(type, unqualified(type->element));
    if (!type->is_const && !type->is_volatile && !type->is_restrict) return type;
    return modified(type, [](Type& copy) { copy.is_const = copy.is_volatile = copy.is_restrict = false; });
}

const TypeRef& innermost(const TypeRef& type) { return type->is_array() ? innermost(type->element) : type; }

std::uint64_t size_of(const Type& type) {
    switch (type.kind) {
    case Type::Kind::Void: return 1;
    case Type::Kind::Scalar: return traits_of(type.scalar).size;
    case Type::Kind::Vector: return traits_of(type.scalar).size * type.count;
    case Type::Kind::Pointer:
    case Type::Kind::Address: return host_pointer_bytes();
    case Type::Kind::Array: return size_of(*type.element) * type.count;
    case Type::Kind::Record: return type.record->size;
    }
    throw InternalError("a type of no kind");
}

std::uint64_t alignment_of(const Type& type) {
    if (type.is_array()) return alignment_of(*type.element);
    return type.is_record() ? type.record->alignment : size_of(type);
}

bool same_shape(const Type& a, const Type& b) {
    if (a.kind != b.kind || a.count != b.count || a.record != b.record) return false;
    return a.element ? same_shape(*a.element, *b.element) : a.scalar == b.scalar;
}

bool contains(const Type& type, const std::function<bool(const Type&)>& matches) {
    if (matches(type)) return true;
    if (type.is_array()) return contains(*type.element, matches);
    return type.is_record() &&
           std::ranges::any_of(type.record->fields, [&](const auto& field) { return contains(*field->type, matches); });
}

bool contains_pointers(const Type& type) {
    return contains(type, [](const Type& part) { return part.is_pointer() || part.is(Type::Kind::Address); });
}

const char* name_of(Scalar scalar) { return traits_of(scalar).name; }

const char* name_of(Space space) {
    static constexpr std::array names{"unknown", "private", "global", "local", "constant", "any"};
    return names.at(static_cast<std::size_t>(space));
}

std::string word_for(const Type& type) {
    switch (type.kind) {
    case Type::Kind::Void: return "void";
    case Type::Kind::Scalar: return name_of(type.scalar);
    case Type::Kind::Vector: return name_of(type.scalar) + std::to_string(type.count);
    case Type::Kind::Pointer: return word_for(*type.element) + "_ptr";
    case Type::Kind::Address: return "address";
    case Type::Kind::Array: return word_for(*type.element) + "_x" + std::to_string(type.count);
    case Type::Kind::Record: return type.record->name;
    }
    throw InternalError("a type of no kind");
}

}  // namespace cu2cl::ir
