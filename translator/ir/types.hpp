// The types of the kernel IR: those of OpenCL C, with CUDA's sizes and layout. Types are immutable and shared.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace cu2cl::ir {

enum class Scalar { Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double };

/// Where a pointer points. The front end leaves it Unknown; Any is a pointer that carries its space in a tag.
enum class Space { Unknown, Private, Global, Local, Constant, Any };

struct Expr;
struct Record;
struct Alias;
struct Type;
using TypeRef = std::shared_ptr<const Type>;

/// The comments and spacing that belong to a declaration or statement.
struct Trivia {
    bool blank_line_before = false;
    /// An empty entry is a blank line.
    std::vector<std::string> leading;
    std::string trailing;
};

struct Type {
    /// An Address is a pointer as the host sees it: a number that a kernel must convert before it can follow it.
    enum class Kind { Void, Scalar, Vector, Pointer, Address, Array, Record };

    Kind kind = Kind::Void;
    Scalar scalar = Scalar::Int;
    /// Lanes of a vector, or elements of an array.
    std::uint64_t count = 0;
    /// An array's bound as the user spelt it, if that is a constant expression in OpenCL C.
    std::shared_ptr<const Expr> bound;
    /// Of a pointer, address or array.
    TypeRef element;
    Space space = Space::Unknown;
    Record* record = nullptr;
    /// The typedef by which the user named this type.
    Alias* alias = nullptr;
    bool is_const = false;
    bool is_volatile = false;
    bool is_restrict = false;
    /// Whether an access of this scalar type may touch an object of another. A record has its own flag.
    bool may_alias = false;

    bool is(Kind other) const { return kind == other; }
    bool is(Scalar other) const { return kind == Kind::Scalar && scalar == other; }
    bool is_void() const { return kind == Kind::Void; }
    bool is_pointer() const { return kind == Kind::Pointer; }
    bool is_array() const { return kind == Kind::Array; }
    bool is_record() const { return kind == Kind::Record; }
    bool is_floating() const { return is(Scalar::Float) || is(Scalar::Double); }
    /// Includes bool.
    bool is_integer() const { return kind == Kind::Scalar && !is_floating(); }
    bool is_signed() const;
};

struct Field {
    std::string name;
    TypeRef type;
    std::uint64_t offset = 0;
    Trivia trivia;
    bool is_padding = false;
};

struct Record {
    std::string name;
    Location where;
    Trivia trivia;
    bool is_union = false;
    bool is_packed = false;
    /// Whether OpenCL C needs to be told `alignment`.
    bool is_overaligned = false;
    /// Whether the host passes one by value, so that its pointers must fill as much as the host's.
    bool is_parameter = false;
    /// Whether an access to one, or to a member, may touch an object of another type.
    bool may_alias = false;
    /// Support code defines it, so it has no fields here, and its size is an upper bound.
    bool is_support_code = false;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    std::vector<std::unique_ptr<Field>> fields;
};

struct Alias {
    std::string name;
    TypeRef type;
    Trivia trivia;
    bool may_alias = false;
};

TypeRef void_type();
TypeRef scalar_type(Scalar scalar);
TypeRef vector_type(Scalar scalar, unsigned lanes);
TypeRef pointer_to(TypeRef pointee, Space space = Space::Unknown);
TypeRef array_of(TypeRef element, std::uint64_t count);
TypeRef record_type(Record* record);

/// A copy of `type` with `change` applied.
TypeRef modified(const TypeRef& type, const std::function<void(Type&)>& change);
TypeRef with_element(const TypeRef& type, TypeRef element);
/// Drops const, volatile and restrict; for an array, from its elements.
TypeRef unqualified(const TypeRef& type);
/// The type of an array's elements after all its dimensions; any other type itself.
const TypeRef& innermost(const TypeRef& type);

std::uint64_t size_of(const Type& type);
std::uint64_t alignment_of(const Type& type);
/// Ignores qualifiers, typedefs and address spaces.
bool same_shape(const Type& a, const Type& b);

/// Whether `matches` holds for the type, or for a member or element at any depth. It does not follow pointers.
bool contains(const Type& type, const std::function<bool(const Type&)>& matches);
/// Pointers or addresses.
bool contains_pointers(const Type& type);

/// As OpenCL C spells it.
const char* name_of(Scalar scalar);
/// `global`, `local` and so on, without underscores.
const char* name_of(Space space);
/// A word for the type that can be part of an identifier.
std::string word_for(const Type& type);

}  // namespace cu2cl::ir
