#include "pipeline/runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/convergence.hpp"
#include "ir/copier.hpp"
#include "ir/verify.hpp"

namespace cu2cl::pipeline {
namespace {

/// What a module from the front end has passed.
constexpr std::string_view import_name = "import";

class Runner {
public:
    /// `label` tells in messages whose passes these are.
    Runner(ir::Module& module, std::string_view label, const Context& context, const Options& options)
        : module_(module), label_(label), context_(context), options_(options) {}

    /// Returns the stage that the module has reached.
    ir::Stage run(const Steps& steps, ir::Stage stage) const {
        for (const Step& step : steps) {
            if (is_named(step.name)) dump("before", step.name);
            step.run(module_, context_);
            stage = without(stage, step.loses) | step.gains;
            check(step.name, stage);
        }
        return stage;
    }

    void check(std::string_view pass, ir::Stage stage) const {
        if (options_.dump == "all" || is_named(pass)) dump("after", pass);
        try {
            ir::verify(module_, stage);
            if (has(stage, ir::Stage::ConvergedBarriers)) analysis::verify_convergence(module_);
        } catch (const InternalError& fault) {
            throw InternalError(fmt::format("after {}/{}: {}", label_, pass, fault.what()));
        }
    }

private:
    bool is_named(std::string_view pass) const {
        return options_.dump == pass || options_.dump == fmt::format("{}/{}", label_, pass);
    }

    void dump(const char* when, std::string_view pass) const {
        fmt::print(stderr, "// ---- {} {}/{}\n{}", when, label_, pass, context_.form.writer->listing(module_));
    }

    ir::Module& module_;
    std::string_view label_;
    const Context& context_;
    const Options& options_;
};

}  // namespace

std::vector<LoweredForm> lower(ir::Module& module, std::span<const Form* const> forms, const Options& options) {
    const bool has_nvidia_form = std::ranges::any_of(forms, &Form::has_warps);
    passes::Report unused;
    const Context shared_context{all_forms().front(), options.fpga_choices, has_nvidia_form, unused,
                                 options.is_single_precision};
    const Runner shared(module, "shared", shared_context, options);
    shared.check(import_name, ir::Stage::Imported);
    const ir::Stage stage = shared.run(shared_steps(), ir::Stage::Imported);

    std::vector<LoweredForm> lowered;
    const auto add = [&](const Form& form) {
        LoweredForm& own = lowered.emplace_back(LoweredForm{&form, ir::Copier::clone(module), {}});
        const Context context{form, options.fpga_choices, has_nvidia_form, own.report};
        Runner(*own.module, form.name(), context, options).run(form.steps, stage);
    };
    for (const Form* form : forms) add(*form);
    const auto is_scheduled = [](const ir::Kernel& kernel) { return kernel.form.is_scheduled; };
    if (options.keeps_gpus_fast && !has_nvidia_form && std::ranges::any_of(lowered[0].module->kernels, is_scheduled))
        add(*std::ranges::find_if(all_forms(), &Form::has_warps));
    return lowered;
}

std::vector<std::string> pass_names(std::span<const Form* const> forms) {
    std::vector<std::string> names{std::string(import_name)};
    const auto add = [&](const Steps& steps) {
        for (const Step& step : steps) {
            if (std::ranges::count(names, step.name) == 0) names.emplace_back(step.name);
        }
    };
    add(shared_steps());
    for (const Form* form : forms) add(form->steps);
    return names;
}

Diagnostic warning_for(const passes::LeftOut& left_out, const Form& form) {
    return {left_out.where, fmt::format("kernel {} {}", left_out.kernel, left_out.reason),
            fmt::format("it is left out of the {} form; route it to another device", form.name())};
}

}  // namespace cu2cl::pipeline
