// Finds the address space of every pointer, by following values forward until nothing changes.
//
// Each place that can hold a pointer has a slot: a variable, a field (one for all objects of its record), a function's
// result, or, for whatever is reached through a pointer to a pointer, one slot for each type. A function is copied for
// each combination of its arguments' spaces. Where two spaces meet in a slot, it holds Space::Any.
// Last, each slot whose value may be stored for the host, or become an integer, is made to hold an address too.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "ir/ir.hpp"

namespace cu2cl::passes {

class SpaceInference {
public:
    /// Copies the kernels' functions as needed, and changes nothing else.
    explicit SpaceInference(ir::Module& module);

    /// The copy of `function` for these spaces of its pointer arguments.
    ir::Function* instance(ir::Function* function, const std::vector<ir::Space>& spaces);

    ir::TypeRef type_of(const ir::Variable& variable);
    ir::TypeRef type_of(const ir::Field& field);
    ir::TypeRef result_of(const ir::Function& function);
    /// `pointer`, pointing into `space`.
    ir::TypeRef pointer_into(const ir::TypeRef& pointer, ir::Space space);
    /// The space of a pointer that is made from a bare integer.
    ir::Space space_of_integers() const { return integers_; }
    /// Whether this cast of an integer with an origin_of() has to work on the host's address.
    bool is_made_from_address(const ir::Expr& cast) const { return made_from_addresses_.contains(&cast); }

    /// The one cast of a pointer that `integer` is computed from, as in `((size_t)p + 15) & ~15`; else null.
    static const ir::Expr* origin_of(const ir::Expr& integer);
    /// The cast of a pointer whose low bits alone `expr` looks at, as in `(size_t)p % 16`; else null.
    static const ir::Expr* alignment_test_in(const ir::Expr& expr);

private:
    struct Slot {
        ir::Space space = ir::Space::Unknown;
        /// Whether it holds the host's form of a pointer.
        bool is_address = false;
        /// Whether it may be given a pointer that was an address before.
        bool follows_address = false;
    };

    void join(ir::Space& into, ir::Space space);
    template <class T>
    void note(std::set<T>& set, const T& item) {
        changed_ |= set.insert(item).second;
    }
    void keep_as_addresses(const ir::Type& type);
    Slot& slot(const void* owner, const ir::Type& type, bool is_address);
    Slot& slot_of(const ir::Variable& variable);
    Slot& slot_of(const ir::Field& field);
    Slot& slot_in_memory(const ir::Type& type, ir::Space space);
    ir::Space read(Slot& slot);
    ir::TypeRef object_type(const ir::TypeRef& type, const Slot& slot);

    struct Place {
        ir::Space space = ir::Space::Unknown;
        /// For a pointer or an array of them.
        Slot* slot = nullptr;
        /// The variable or field that has this slot.
        const void* owner = nullptr;
    };

    void visit(ir::Function& function);
    void store(Slot* slot, const ir::Expr& source);
    Place place(const ir::Expr& expr);
    ir::Space address(const ir::Expr& object);
    ir::Space value(const ir::Expr& expr);
    ir::Space bare_value(const ir::Expr& expr);
    ir::Space cast(const ir::Expr& expr);
    ir::Space call(const ir::Expr& expr);

    /// Visits the reads, calls and casts of integers from whose values `pointer` is computed.
    void for_each_source(const ir::Expr& pointer, const std::function<void(const ir::Expr&)>& visit) const;
    bool follows_address(const ir::Expr& pointer) const;
    void want_address(const ir::Expr& pointer);
    void spread_addresses();

    /// What the latest round has seen.
    struct Flows {
        std::map<const ir::Expr*, Slot*> reads;
        std::vector<std::pair<Slot*, const ir::Expr*>> stores;
        /// Pointers that become integers.
        std::vector<const ir::Expr*> exposed;
        std::vector<const ir::Expr*> differences;
        /// Casts of an integer whose origin_of() is a global pointer.
        std::set<const ir::Expr*> rebuilt;
    };

    ir::Module& module_;
    std::map<std::pair<ir::Function*, std::vector<ir::Space>>, ir::Function*> instances_;
    std::map<const void*, Slot> slots_;
    /// By the type pointed to, and by whether they hold addresses.
    std::map<std::pair<std::string, bool>, Slot> typed_slots_;
    /// Variables and fields whose address is taken.
    std::set<const void*> escaped_;
    std::set<const ir::Field*> address_fields_;
    std::set<std::string> address_types_;
    std::set<const ir::Expr*> native_casts_;
    std::set<const ir::Expr*> made_from_addresses_;
    Flows flows_;
    ir::Space integers_ = ir::Space::Global;
    std::set<ir::Function*> visited_;
    bool changed_ = false;
    /// Set once nothing else changes: a pointer that is only ever null counts as global.
    bool is_defaulting_ = false;
};

}  // namespace cu2cl::passes
