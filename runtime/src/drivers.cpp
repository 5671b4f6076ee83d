#include <cu2cl/internal/drivers.hpp>
#include <cu2cl/internal/messages.hpp>
#include <cu2cl/internal/opencl.hpp>
#include <cu2cl/internal/system.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>
#include <mutex>
#include <optional>

#include "dispatch.hpp"

namespace cu2cl::runtime {
namespace {

namespace fs = std::filesystem;

struct Driver {
    std::string library;
    /// The kind of device that its name suggests. This only decides which drivers a search loads first.
    std::string_view likely_kind;
    /// Listed by the system, and so worth a mention if it does not load.
    bool registered = false;
    bool loaded = false;
    std::string error{};
    std::vector<FoundDevice> devices{};
};

bool contains(std::string_view text, std::string_view part) {
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

std::string_view likely_kind_of(const std::string& library) {
    const std::string file = fs::path(library).filename();
    if (contains(file, "intelocl_emu")) return "fpga-emu";
    if (contains(file, "oclgrind")) return "oclgrind";
    if (contains(file, "cu2cl_dsp")) return "dsp";
    return contains(file, "pocl") || contains(file, "intelocl") ? "cpu" : "gpu";
}

std::string library_named_in(const fs::path& icd_file) {
    std::string line;
    std::ifstream file(icd_file);
    std::getline(file, line);
    return std::string(trim(line));
}

/// The libraries that an ICD loader would load, obeying the same variables.
std::vector<std::string> registered_libraries() {
    const fs::path standard_folder = "/etc/OpenCL/vendors";
    fs::path vendors = system::environment("OCL_ICD_VENDORS");
    if (vendors.empty()) vendors = system::environment("OPENCL_VENDOR_PATH");
    if (vendors.empty()) vendors = standard_folder;

    std::vector<std::string> libraries;
    std::error_code ignored;
    if (vendors.extension() == ".icd") {
        libraries.push_back(library_named_in(fs::exists(vendors, ignored) ? vendors : standard_folder / vendors));
    } else if (contains(vendors.filename().string(), ".so")) {
        libraries.push_back(vendors);
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(vendors, ignored)) {
        if (entry.path().extension() == ".icd") libraries.push_back(library_named_in(entry.path()));
    }
    std::sort(libraries.begin(), libraries.end());

    std::string files = system::environment("OCL_ICD_FILENAMES");
    std::replace(files.begin(), files.end(), ':', ',');
    for (std::string& file : split_list(files)) libraries.push_back(std::move(file));
    std::erase(libraries, "");
    return libraries;
}

std::vector<Driver> candidate_drivers() {
    std::vector<Driver> drivers;
    const auto add = [&](const std::string& library, bool registered) {
        const auto is_gpu = [](const Driver& driver) { return driver.likely_kind == "gpu"; };
        const Driver driver{library, likely_kind_of(library), registered};
        // GPUs come first, so that index 0 is the default device.
        drivers.insert(is_gpu(driver) ? std::partition_point(drivers.begin(), drivers.end(), is_gpu) : drivers.end(),
                       driver);
    };
    for (const std::string& library : registered_libraries()) add(library, true);
    // Containers often have NVIDIA's library without its .icd file.
    if (system::environment("OCL_ICD_VENDORS").empty()) add("libnvidia-opencl.so.1", false);
    if (const fs::path data = system::user_folder("XDG_DATA_HOME", ".local/share"); !data.empty()) {
        add(data / "fpga-emu/lib/intel-ocl-cpu/libintelocl_emu.so", false);
    }
    add("/usr/lib/oclgrind/liboclgrind-rt-icd.so", false);
    add(system::library_folder() / "libcu2cl_dsp.so", false);
    return drivers;
}

std::string kind_of(const FoundDevice& device) {
    const std::string names = device.platform_name + " " + device.name;
    // Oclgrind claims to be every type of device.
    if (contains(names, "Oclgrind")) return "oclgrind";
    if (contains(names, "FPGA Emulation")) return "fpga-emu";
    if (contains(names, "DSP")) return "dsp";
    const auto type = device_info<cl_device_type>(device.id, CL_DEVICE_TYPE);
    if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
    return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "accelerator";
}

/// Asks `query(capacity, items, count)` for a list of platforms or devices.
template <class T, class Query>
std::vector<T> query_list(Query query) {
    cl_uint count = 0;
    if (!answered(query(0, nullptr, &count)) || count == 0) return {};
    std::vector<T> items(count);
    if (!answered(query(count, items.data(), nullptr))) return {};
    return items;
}

void add_devices(Driver& driver, cl_platform_id platform) {
    const cl_icd_dispatch& api = dispatch_of(platform);
    const std::string platform_name = query_text([&](std::size_t size, char* text, std::size_t* needed) {
        return api.clGetPlatformInfo(platform, CL_PLATFORM_NAME, size, text, needed);
    });
    const auto get_devices = [&](cl_uint capacity, cl_device_id* devices, cl_uint* count) {
        return api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, capacity, devices, count);
    };
    for (cl_device_id id : query_list<cl_device_id>(get_devices)) {
        const std::string name(trim(device_text(id, CL_DEVICE_NAME)));
        FoundDevice& device = driver.devices.emplace_back(platform, id, "", name, platform_name, driver.library);
        device.kind = kind_of(device);
        device.remote = contains(device_text(id, CL_DEVICE_VERSION), "pocl-remote");
        // This tells it from a local one of the same kind, for people and for CU2CL_DEVICE=remote.
        if (device.remote) device.name.insert(0, "remote ");
    }
}

void load(Driver& driver) {
    if (std::exchange(driver.loaded, true)) return;
    if (driver.likely_kind == "oclgrind") {
        // Its defaults of 32 KiB and 128 MiB are less than CUDA programs count on.
        system::set_environment_default("OCLGRIND_LOCAL_MEM_SIZE", "232448");
        system::set_environment_default("OCLGRIND_GLOBAL_MEM_SIZE", "2147483648");
    }
    if (contains(driver.library, "pocl")) {
        // With these two optimisations PoCL 7 gets an FFT wrong, and crashes on plain loops.
        system::set_environment_default("POCL_PREGION_VALUE_REMAT", "0");
        system::set_environment_default("POCL_FORCE_PARALLEL_OUTER_LOOP", "0");
    }
#if defined(__x86_64__)
    if (contains(driver.library, "intelocl")) {
        // On a processor that it does not know, Intel's compiler calls vector maths functions of the wrong width, and
        // division, sin and pow are silently wrong.
        const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
        system::set_environment_default("CL_CONFIG_CPU_TARGET_ARCH", avx2 ? "core-avx2" : "corei7");
        // Its vectoriser also gets some jumps and some fused multiply-adds of doubles wrong, on any processor.
        system::set_environment_default("CL_CONFIG_USE_VECTORIZER", "False");
    }
#endif
    void* library = system::load_library(driver.library, driver.error);
    if (library == nullptr) return;
    using GetFunction = void* (*)(const char*);
    using GetPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);
    const auto get_function =
        reinterpret_cast<GetFunction>(system::find_symbol(library, "clGetExtensionFunctionAddress"));
    const auto get_platforms =
        reinterpret_cast<GetPlatforms>(get_function != nullptr ? get_function("clIcdGetPlatformIDsKHR") : nullptr);
    if (get_platforms == nullptr) {
        driver.error = driver.library + " is not an OpenCL driver";
        return;
    }
    // PoCL keeps a whole group's private memory on the stack of a worker that it starts now. CUDA allows 1024 threads
    // 512 KiB each. The pages cost nothing until they are touched.
    const std::size_t stack_bytes = contains(driver.library, "pocl") ? std::size_t{576} << 20U : 0;
    try {
        system::with_thread_stacks(stack_bytes, [&] {
            for (cl_platform_id platform : query_list<cl_platform_id>(get_platforms)) add_devices(driver, platform);
        });
    } catch (const PortError& error) {
        driver.devices.clear();
        driver.error = driver.library + ": " + error.what();
        return;
    }
    if (logging(Topic::devices)) print_message("loaded " + driver.library);
}

class Drivers {
public:
    std::vector<FoundDevice> all() {
        std::vector<FoundDevice> devices;
        for (Driver& driver : drivers_) {
            load(driver);
            for (const FoundDevice& device : driver.devices) {
                // One library may be listed under two names.
                const auto same = [&](const FoundDevice& other) { return other.id == device.id; };
                if (std::none_of(devices.begin(), devices.end(), same)) devices.push_back(device);
            }
        }
        return devices;
    }

    std::optional<FoundDevice> select(std::string_view selector) {
        if (selector.empty()) {
            if (auto gpu = first_of_kind("gpu", [](const Driver& d) { return d.likely_kind == "gpu"; })) return gpu;
            return select("cpu");
        }
        if (!installation_advice(selector).empty()) {
            if (auto found = first_of_kind(selector, [&](const Driver& d) { return d.likely_kind == selector; })) {
                return found;
            }
            return first_of_kind(selector, [](const Driver& d) { return d.registered; });
        }
        const std::vector<FoundDevice> devices = all();
        std::size_t index = 0;
        const char* const end = std::to_address(selector.end());
        if (std::from_chars(std::to_address(selector.begin()), end, index).ptr == end) {
            return index < devices.size() && selector.size() < 10 ? std::optional(devices[index]) : std::nullopt;
        }
        for (const FoundDevice& device : devices) {
            if (contains(device.name, selector) || contains(device.platform_name, selector)) return device;
        }
        return std::nullopt;
    }

    std::string describe_all() {
        std::string text;
        std::size_t index = 0;
        for (const FoundDevice& device : all()) {
            text += "\n  " + std::to_string(index++) + "  " + device.kind + "  " + device.name;
        }
        text.insert(0, index == 0 ? "No OpenCL device is present." : "Devices present:");
        for (const Driver& driver : drivers_) {
            std::error_code ignored;
            if (!driver.error.empty() && (driver.registered || fs::exists(driver.library, ignored))) {
                text += "\n  A driver did not load: " + driver.error;
            }
        }
        return text;
    }

    std::mutex mutex;

private:
    template <class Filter>
    std::optional<FoundDevice> first_of_kind(std::string_view kind, Filter worth_loading) {
        for (Driver& driver : drivers_) {
            if (!worth_loading(driver)) continue;
            load(driver);
            for (const FoundDevice& device : driver.devices) {
                if (device.kind == kind) return device;
            }
        }
        return std::nullopt;
    }

    std::vector<Driver> drivers_ = candidate_drivers();
};

Drivers& drivers() {
    static auto& instance = *new Drivers;  // Drivers are never unloaded.
    return instance;
}

}  // namespace

std::string_view installation_advice(std::string_view kind) {
    if (kind == "gpu") return "Install the GPU's driver with its OpenCL library (libnvidia-opencl.so.1 for NVIDIA)";
    if (kind == "cpu") return "Run scripts/setup, or install the package pocl-opencl-icd";
    if (kind == "fpga-emu") return "Run scripts/setup or cu2cl-setup, which install Intel's FPGA Emulation Platform";
    if (kind == "oclgrind") return "Run scripts/setup, or install the package oclgrind";
    if (kind == "dsp") return "Install qemu-user, clang-22, lld-22 and libclc-22; a checkout must then be rebuilt";
    if (kind == "accelerator") return "Install the OpenCL driver of the board";
    return {};
}

std::vector<FoundDevice> list_devices() {
    const std::scoped_lock lock(drivers().mutex);
    return drivers().all();
}

FoundDevice find_device(std::string_view selector) {
    const std::scoped_lock lock(drivers().mutex);
    if (std::optional<FoundDevice> device = drivers().select(selector)) return *std::move(device);
    if (selector.empty()) {
        throw PortError(cu2clErrorNoDevice, "there is no OpenCL GPU or CPU device. " +
                                                std::string(installation_advice("cpu")) +
                                                ", or name another in CU2CL_DEVICE.\n" + drivers().describe_all());
    }
    std::string_view advice = installation_advice(selector);
    if (advice.empty()) advice = "A device is gpu, cpu, fpga-emu, dsp, oclgrind, an index, or part of a name";
    throw SetupError(cu2clErrorNoDevice, "there is no device '" + std::string(selector) + "'. " + std::string(advice) +
                                             ".\n" + drivers().describe_all());
}

}  // namespace cu2cl::runtime
