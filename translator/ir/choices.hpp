// OpenCL C has no pointers to functions. A function, or the class of an object, is known by a number, and a call
// through one goes to a chooser:
//
//     int Shape_area_virtual(const Shape* self) {
//         const ulong class_id = self->class_id;
//         if (class_id == CLASS_Square) return Square_area((const Square*)self);
//         ...
#pragma once

#include <span>

#include "ir/ir.hpp"

namespace cu2cl::ir {

struct Choice {
    /// Of the constant that holds `number`.
    std::string name;
    std::uint32_t number = 0;
    Function* target = nullptr;
    /// For a virtual function: the bytes from the part of the object that the caller has to the target's.
    std::int64_t offset = 0;
};

/// As wide as a pointer of the host.
Expr named_number(Module& module, const std::string& name, std::uint32_t number);

/// The number is the variable that its body declares first, or else its first parameter. The rest of its body is
/// replaced. A number that is none of the choices fails the launch.
void write_chooser(Module& module, Function& chooser, std::span<const Choice> choices);

/// Whether the chooser's arguments and result suit the target.
bool suits(const Function& chooser, const Function& target);

/// Ends the thread and fails the launch, with `cause` after the file and line on standard error.
Expr failure(Module& module, const Location& where, const std::string& cause);

}  // namespace cu2cl::ir
