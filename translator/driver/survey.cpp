// Judges each kernel by itself, with the very steps of a translation, so that one kernel's fault hides no other's.
#include <fmt/core.h>

#include <algorithm>

#include "builtins/table.hpp"
#include "driver/files.hpp"
#include "driver/stand_ins.hpp"
#include "driver/target_options.hpp"
#include "driver/translate.hpp"
#include "emit/opencl.hpp"
#include "frontend/opencl_check.hpp"
#include "ir/copier.hpp"
#include "ir/walk.hpp"
#include "passes/passes.hpp"
#include "support/system.hpp"
#include "survey_result.hpp"

namespace cu2cl::driver {
namespace {

using survey::Finding;
using survey::Findings;
using survey::KernelResult;
using survey::Verdict;
using Targets = std::vector<const targets::Target*>;

void add(Findings& findings, const Diagnostic& diagnostic) {
    const Finding finding{diagnostic.where.file ? diagnostic.where.file->name : "", diagnostic.where.line(),
                          diagnostic.cause, diagnostic.way_out};
    if (std::ranges::count(findings, finding) == 0) findings.push_back(finding);
}

const ir::Expr* first_expression(const ir::Kernel& kernel, const std::function<bool(const ir::Expr&)>& matches) {
    const ir::Expr* first = nullptr;
    for (const ir::Function* function : ir::call_tree(kernel.body)) {
        ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
            if ((!first || !first->where.file) && matches(expr)) first = &expr;
        });
    }
    return first;
}

void add_cost(const ir::Kernel& kernel, const ir::Expr* at, const char* cause, const char* way_out, Findings& costs) {
    if (at) add(costs, {at->where.file ? at->where : kernel.body->where, cause, way_out});
}

const ir::Expr* first_warp_operation(const ir::Kernel& kernel) {
    return first_expression(kernel, [](const ir::Expr& expr) {
        return expr.builtin && expr.builtin->effect >= builtins::Effect::WarpBarrier;
    });
}

void add_lookup_cost(const ir::Kernel& kernel, Findings& costs) {
    const auto is_lookup = [](const ir::Expr& expr) {
        return expr.builtin && expr.builtin->name == "cu2cl_pointer_at";
    };
    add_cost(kernel, first_expression(kernel, is_lookup),
             "a pointer that is loaded from memory is looked up in a table",
             "store indices, or pass the pointer as an argument", costs);
}

void check_form(const ir::Module& module, const Location& where, Verdict& verdict) {
    const std::string error = frontend::first_opencl_error(emit::opencl_source(module));
    if (!error.empty())
        add(verdict.blockers, {where, "its OpenCL C does not compile: " + error, "this is a fault in cu2cl"});
}

void judge_form(ir::Module& module, targets::Form& form, const Location& where, Verdict& verdict) {
    form.visit([&] {
        const bool is_left_out = module.kernels.empty();
        for (const Diagnostic& warning : form.warnings()) add(is_left_out ? verdict.blockers : verdict.costs, warning);
        if (is_left_out) return;
        const ir::Kernel& kernel = module.kernels[0];
        if (form.target().has_warps) {
            // Only NVIDIA's compiler reads this form's PTX.
            add_lookup_cost(kernel, verdict.costs);
            return;
        }
        check_form(module, where, verdict);
        if (form.target().is_fpga && kernel.form.loop_axes == 0) {
            // The design's own comment has the reason.
            const std::string& comment = kernel.body->trivia.leading.back();
            const std::size_t comma = comment.find(',');
            add(verdict.costs, {where, "it stays an NDRange" + comment.substr(comma, comment.size() - comma - 1), ""});
        }
        if (form.target().name == "ti-c66x" && std::ranges::count(emit::needs_of(module, kernel), "fp64") > 0)
            add(verdict.costs, {where, "it computes in double, which TI's runtime offers only on request",
                                "set TI_OCL_ENABLE_FP64=1"});
    });
}

void block_everywhere(KernelResult& result, const Targets& targets, const Diagnostic& cause) {
    add(result.targets["portable"].blockers, cause);
    for (const targets::Target* target : targets) add(result.targets[std::string(target->name)].blockers, cause);
}

KernelResult named(const std::string& name, const std::string& cuda_name, const Location& where) {
    return {name, cuda_name, where.file ? where.file->name : "", where.line(), 0, {}};
}

KernelResult judge_kernel(const ir::Module& whole, const ir::Kernel& original, const Targets& targets) {
    const Location where = original.body->where;
    const system::Watchdog watchdog(where.file ? where.file->name : "cu2cl", "'" + original.name + "' was judged");
    KernelResult result = named(original.name, original.cuda_name, where);
    for (const ir::Function* function : ir::call_tree(original.body))
        ir::for_each_stmt(function->body, [&](const ir::Stmt& /*stmt*/) { ++result.statements; });

    const ir::Expr* assembly = first_expression(
        original, [](const ir::Expr& expr) { return expr.builtin && expr.builtin->name == builtins::inline_ptx; });
    ir::Module module;
    module.kernels.push_back(ir::Copier(whole, module).copy(original));
    try {
        std::vector<targets::Form> forms;
        passes::lower_to_opencl(module, false, [&] {
            for (const targets::Target* target : targets)
                forms.emplace_back(module, *target, [](const ir::Kernel& /*kernel*/) { return targets::FpgaChoice{}; });
        });
        Verdict common;
        const ir::Kernel& lowered = module.kernels.at(0);
        add_cost(lowered, first_warp_operation(lowered),
                 "a device without warps does this with barriers and local memory", "", common.costs);
        add_lookup_cost(lowered, common.costs);
        check_form(module, where, common);
        const Findings portable_errors = common.blockers;
        if (lowered.needs_nvidia) {
            add(common.blockers, {assembly ? assembly->where : where,
                                  "this inline PTX has no counterpart in portable OpenCL C", "write it in CUDA C++"});
        }
        result.targets["portable"] = common;
        for (targets::Form& form : forms) {
            Verdict& verdict = result.targets[std::string(form.target().name)];
            if (!form.target().has_warps) verdict = common;
            if (form.target().has_warps) verdict.blockers = portable_errors;
            if (verdict.blockers.empty()) judge_form(module, form, where, verdict);
        }
    } catch (const Refusal& refusal) {
        block_everywhere(result, targets, refusal.diagnostic);
    } catch (const std::logic_error& fault) {
        block_everywhere(result, targets,
                         {where, fmt::format("internal error: {}", fault.what()), "this is a fault in cu2cl"});
    }
    return result;
}

survey::FileResult judge_file(const frontend::ParsedFile& parsed, const Targets& targets) {
    survey::FileResult result;
    std::set<std::string> of_kernels;
    const auto keep = [&](KernelResult kernel) {
        // The kernels of a library's algorithms belong to the host code that calls those.
        if (!is_stand_in_kernel(kernel.cuda_name)) return result.kernels.push_back(std::move(kernel));
        const Findings& blockers = kernel.targets.at("portable").blockers;
        result.host.insert(result.host.end(), blockers.begin(), blockers.end());
    };
    for (const ir::Kernel& kernel : parsed.module->kernels) keep(judge_kernel(*parsed.module, kernel, targets));
    for (const frontend::RefusedKernel& refused : parsed.refused_kernels) {
        KernelResult kernel = named(refused.name, refused.cuda_name, refused.where);
        block_everywhere(kernel, targets, refused.refusal);
        keep(std::move(kernel));
        of_kernels.insert(refused.refusal.render());
    }
    std::ranges::sort(result.kernels, {},
                      [](const KernelResult& kernel) { return std::tie(kernel.file, kernel.line, kernel.name); });
    for (const Diagnostic& refusal : parsed.refusals) {
        if (!of_kernels.contains(refusal.render())) add(result.host, refusal);
    }
    for (const auto& [key, definition] : parsed.linkage.definitions) result.definitions.insert(key);
    return result;
}

/// Kernels that each compile might still not do so together.
void check_whole_module(Port& port, std::size_t unit, survey::FileResult& result) {
    const auto is_blocked = [](const KernelResult& kernel) { return !kernel.targets.at("portable").blockers.empty(); };
    if (!result.host.empty() || std::ranges::any_of(result.kernels, is_blocked)) return;
    port.refusals.clear();
    port.lower(unit);
    for (const Diagnostic& refusal : port.refusals) add(result.host, refusal);
    if (!port.refusals.empty()) return;
    Verdict whole;
    check_form(*port.parsed[unit].module, {port.parsed[unit].source, 0}, whole);
    result.host = whole.blockers;
}

}  // namespace

bool write_survey(const TranslationRequest& request, const Sources& sources) {
    const Targets targets = requested_targets(request);
    Port port(request, sources, 1);
    std::vector<survey::FileResult> results(sources.units.size());
    if (port.compiler_errors.empty()) {
        port.link(true);
        port.refusals.clear();
        port.convert_host_code();
    }
    const Diagnostics host_refusals = port.refusals;
    const std::filesystem::path folder = request.output;
    std::map<std::filesystem::path, std::string> files;
    for (const auto& [place, text] : port.files) files[folder / place] = text;
    for (std::size_t i = 0; i < results.size(); ++i) {
        survey::FileResult& result = results[i];
        if (port.compiler_errors.empty()) result = judge_file(port.parsed[i], targets);
        for (const Diagnostic& refusal : host_refusals) add(result.host, refusal);
        if (port.compiler_errors.empty()) check_whole_module(port, i, result);
        result.path = sources.units[i].path;
        result.compiler_errors = port.compiler_errors;
        result.missing = port.device_link.missing;
        if (port.compiler_errors.empty()) result.host_file = folder / sources.units[i].place;
    }
    nlohmann::json::to_cbor(results, files[folder / survey::result_name]);
    write_files(files);
    return true;
}

}  // namespace cu2cl::driver
