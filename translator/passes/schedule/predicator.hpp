// Rewrites one function so that all threads run through its barriers together. A thread that would have left, by a
// return or a branch, stays with its mask (a bool) cleared, and every statement but the barriers is run under that
// mask. `synchronization` says what a barrier is: in an NDRange, warp operations are too.
#pragma once

#include <functional>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"

namespace cu2cl::passes {

class Predicator {
public:
    /// Gives the copy of a function that takes a mask as its last argument.
    using MaskedCopy = std::function<ir::Function*(ir::Function*)>;

    Predicator(ir::Module& module, analysis::Uniformity& uniformity, analysis::Synchronization& synchronization,
               MaskedCopy masked_copy)
        : module_(module),
          uniformity_(uniformity),
          synchronization_(synchronization),
          masked_copy_(std::move(masked_copy)) {}

    /// `mask` is a parameter of the function, or null if all threads call it.
    void rewrite(ir::Function& function, ir::Variable* mask);

private:
    /// What a mask stands for, which tells the jumps that clear it.
    enum class Role { Function, Branch, Loop, Iteration };
    struct Frame {
        ir::Variable* mask;
        Role role;
    };

    ir::Variable* mask() const { return frames_.empty() ? nullptr : frames_.back().mask; }
    ir::Expr masked(ir::Expr condition) const;
    ir::Variable* new_variable(const std::string& name, const ir::TypeRef& type);
    ir::Variable* new_mask(const std::string& name, ir::Expr initial, ir::Block& out);
    ir::Expr any_thread(ir::Variable* of);

    /// Whether a masked thread can evaluate it without harm.
    static bool is_harmless(const ir::Expr& expr);
    /// Whether masked threads also know its value.
    bool is_common(const ir::Expr& expr) const;
    bool is_counted_loop(const ir::Stmt& loop);
    void note_writes(const ir::Stmt& stmt);

    ir::Block block(ir::Block in);
    void add(ir::Stmt stmt, ir::Block& out);
    void add_guarded(ir::Stmt stmt, ir::Block& out);
    void add_declaration(ir::Stmt stmt, ir::Block& out);
    void add_if(ir::Stmt stmt, ir::Block& out);
    void add_loop(ir::Stmt stmt, ir::Block& out);
    void add_under(Frame frame, ir::Block in, ir::Block& out);
    /// Whether a barrier in it is reached only after something else that masked threads skip.
    bool must_split(const ir::Expr& expr);
    /// Moves the barriers out of `expr` into statements before it, or completes them in place where there is no mask.
    void extract_barriers(ir::Expr& expr, ir::Block& out);
    void replace_jumps(ir::Block& block, analysis::Jumps escaping, bool is_last, std::string& label);

    ir::Module& module_;
    analysis::Uniformity& uniformity_;
    analysis::Synchronization& synchronization_;
    MaskedCopy masked_copy_;
    std::vector<Frame> frames_;
    /// Variables that masked threads have missed a store to.
    std::set<const ir::Variable*> stale_;
    ir::Variable* result_ = nullptr;
    /// The mask of the `if` that ends the output so far, while more statements may join it.
    const ir::Variable* open_guard_ = nullptr;
    int labels_ = 0;
};

}  // namespace cu2cl::passes
