// An input is the value of CU2CL_ROUTE, and of each other setting that names kernels, frames, shapes or types.
#include "core/modules/routes.hpp"

#include "capture/selection.hpp"
#include "frames/formats.hpp"
#include "fuzzer.hpp"

namespace {

template <class Reader>
void try_reader(const Reader& reader) {
    try {
        reader();
    } catch (const std::runtime_error&) {
        return;
    }
}

}  // namespace

void read_input(const std::string& input) {
    using namespace cu2cl;
    runtime::KernelInfo kernel;
    kernel.name = "blur_float";
    kernel.cuda_name = "image::blur";
    try_reader([&] { verify::KernelSelection(input, "CU2CL_VERIFY").check_names({&kernel}); });
    try_reader([&] { return verify::FrameSelection(input, "--frames").contains(3); });
    try_reader([&] { return verify::parse_shape(input); });
    try_reader([&] { return verify::numpy_type(input); });

    const runtime::Routes routes(input);
    if (input.find(routes.device_of(kernel)) == std::string::npos ||
        input.find(routes.device_of_library("cufft")) == std::string::npos) {
        throw std::logic_error("a route leads to a device that it does not name");
    }
}
