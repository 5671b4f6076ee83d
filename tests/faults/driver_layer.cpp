#include "driver_layer.hpp"

#include <cu2cl/internal/drivers.hpp>
#include <cu2cl/internal/opencl.hpp>

#include <CL/cl_icd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <tuple>

#include "base/system/environment.hpp"

namespace cu2cl::test {
namespace {

std::atomic<long> handles{0};
std::mutex policy_mutex;
FaultPolicy& policy = *new FaultPolicy;  // Exit handlers still call the driver.

cl_int injected_status(const char* function) {
    const std::scoped_lock lock(policy_mutex);
    return policy ? policy(function) : CL_SUCCESS;
}

/// What a call does to the count, apart from an event that it hands out.
enum Effect : int { releases = -1, keeps = 0, takes = 1 };

/// One entry of one driver's table.
template <int driver, auto entry, Effect effect, class Result, class... Arguments>
void intercept(Result(CL_API_CALL*& slot)(Arguments...), const char* function) {
    static const auto real = slot;
    static const char* const name = function;
    slot = [](Arguments... arguments) -> Result {
        const auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
        const cl_int fault = effect == releases ? CL_SUCCESS : injected_status(name);
        if constexpr (std::is_pointer_v<Result>) {
            if (fault != CL_SUCCESS && last != nullptr) *last = fault;
            const Result made = fault == CL_SUCCESS ? real(arguments...) : nullptr;
            if (made != nullptr) handles += effect;
            return made;
        } else {
            const cl_int status = fault == CL_SUCCESS ? real(arguments...) : fault;
            if (status == CL_SUCCESS) handles += effect;
            if constexpr (std::is_same_v<decltype(last), cl_event* const>) {
                if (status == CL_SUCCESS && last != nullptr) ++handles;
            }
            return status;
        }
    };
}

template <int driver>
void intercept_all(cl_icd_dispatch& table) {
#define CU2CL_CALL(effect, name) intercept<driver, &cl_icd_dispatch::name, effect>(table.name, #name);
#define CU2CL_OBJECT(kind) CU2CL_CALL(takes, clRetain##kind) CU2CL_CALL(releases, clRelease##kind)
    // clang-format off
    CU2CL_OBJECT(Context) CU2CL_OBJECT(CommandQueue) CU2CL_OBJECT(MemObject)
    CU2CL_OBJECT(Program) CU2CL_OBJECT(Kernel) CU2CL_OBJECT(Event)
    CU2CL_CALL(takes, clCreateContext) CU2CL_CALL(takes, clCreateCommandQueue) CU2CL_CALL(takes, clCreateBuffer)
    CU2CL_CALL(takes, clCreateProgramWithSource) CU2CL_CALL(takes, clCreateProgramWithBinary)
    CU2CL_CALL(takes, clCreateKernel) CU2CL_CALL(takes, clCreateUserEvent)
    CU2CL_CALL(keeps, clGetPlatformInfo) CU2CL_CALL(keeps, clGetDeviceIDs) CU2CL_CALL(keeps, clGetDeviceInfo)
    CU2CL_CALL(keeps, clGetCommandQueueInfo) CU2CL_CALL(keeps, clGetMemObjectInfo) CU2CL_CALL(keeps, clGetProgramInfo)
    CU2CL_CALL(keeps, clGetProgramBuildInfo) CU2CL_CALL(keeps, clGetKernelInfo) CU2CL_CALL(keeps, clGetKernelArgInfo)
    CU2CL_CALL(keeps, clGetKernelWorkGroupInfo) CU2CL_CALL(keeps, clGetEventInfo)
    CU2CL_CALL(keeps, clGetEventProfilingInfo) CU2CL_CALL(keeps, clBuildProgram) CU2CL_CALL(keeps, clSetKernelArg)
    CU2CL_CALL(keeps, clSetUserEventStatus) CU2CL_CALL(keeps, clWaitForEvents) CU2CL_CALL(keeps, clFlush)
    CU2CL_CALL(keeps, clFinish) CU2CL_CALL(keeps, clEnqueueNDRangeKernel) CU2CL_CALL(keeps, clEnqueueFillBuffer)
    CU2CL_CALL(keeps, clEnqueueReadBuffer) CU2CL_CALL(keeps, clEnqueueReadBufferRect)
    CU2CL_CALL(keeps, clEnqueueWriteBuffer) CU2CL_CALL(keeps, clEnqueueWriteBufferRect)
    CU2CL_CALL(keeps, clEnqueueCopyBuffer) CU2CL_CALL(keeps, clEnqueueCopyBufferRect)
    CU2CL_CALL(keeps, clEnqueueMapBuffer) CU2CL_CALL(keeps, clEnqueueUnmapMemObject)
    CU2CL_CALL(keeps, clEnqueueMarkerWithWaitList) CU2CL_CALL(keeps, clEnqueueBarrierWithWaitList)
    // clang-format on
#undef CU2CL_OBJECT
#undef CU2CL_CALL
}

void require_no_handles() {
    if (handles == 0) return;
    std::fflush(nullptr);
    std::fprintf(stderr, "%ld OpenCL handles are left at exit\n", handles.load());
    _exit(4);
}

}  // namespace

void install_layer(cl_platform_id platform) {
    static std::set<cl_platform_id> covered;
    if (!covered.insert(platform).second) return;
    if (covered.size() > 2) throw std::length_error("the layer covers two platforms");
    cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(&table) % sysconf(_SC_PAGESIZE);
    if (mprotect(reinterpret_cast<char*>(&table) - lead, lead + sizeof table, PROT_READ | PROT_WRITE) != 0) {
        throw std::runtime_error("the driver's table cannot be written");
    }
    if (covered.size() == 2) return intercept_all<1>(table);
    intercept_all<0>(table);
    // Before the runtime's own handler, and so called after it.
    std::atexit(require_no_handles);
}

void install_layer() {
    install_layer(runtime::find_device(system::environment("CU2CL_DEVICE")).platform);
    const std::string routes = system::environment("CU2CL_ROUTE");
    const std::string routed = "routed=";
    if (routes.starts_with(routed)) install_layer(runtime::find_device(routes.substr(routed.size())).platform);
}

long driver_handles() { return handles; }

void set_fault_policy(FaultPolicy chosen) {
    const std::scoped_lock lock(policy_mutex);
    policy = std::move(chosen);
}

std::string Fault::status_name() const { return runtime::opencl_error_name(status); }

int fail_each_call(const std::function<void()>& attempt, const std::function<void(const Fault&)>& judge) {
    std::set<std::pair<std::size_t, cl_int>> tried;
    for (int faults = 0;; ++faults) {
        Fault fault;
        // A hash of each thread's calls so far.
        std::map<std::thread::id, std::size_t> histories;
        set_fault_policy([&](const char* function) {
            std::size_t& history = histories[std::this_thread::get_id()];
            history = history * 1000003 + std::hash<std::string_view>()(function);
            for (const cl_int status : {CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES}) {
                if (fault || !tried.emplace(history, status).second) continue;
                fault = {function, status};
                return status;
            }
            return CL_SUCCESS;
        });
        attempt();
        set_fault_policy(nullptr);
        judge(fault);
        if (!fault) return faults;
    }
}

}  // namespace cu2cl::test
