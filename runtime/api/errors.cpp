// The API for errors, with CUDA's names for them.
#include <cu2cl/runtime.h>

#include "api/runtime.hpp"
#include "core/support/last_error.hpp"

using namespace cu2cl::runtime;

namespace {

struct ErrorText {
    cu2clError_t code;
    const char* name;
    const char* description;
};

// Programs print these, so they are CUDA's wherever CUDA's would be true.
#define CU2CL_ROW(name, description) {cu2cl##name, "cuda" #name, description}
constexpr ErrorText error_texts[] = {
    CU2CL_ROW(Success, "no error"),
    CU2CL_ROW(ErrorInvalidValue, "invalid argument"),
    CU2CL_ROW(ErrorMemoryAllocation, "out of memory"),
    CU2CL_ROW(ErrorInitializationError, "initialization error"),
    CU2CL_ROW(ErrorCudartUnloading, "driver shutting down"),
    CU2CL_ROW(ErrorProfilerDisabled, "the profiler is disabled"),
    CU2CL_ROW(ErrorInvalidConfiguration, "invalid configuration argument"),
    CU2CL_ROW(ErrorInvalidPitchValue, "invalid pitch argument"),
    CU2CL_ROW(ErrorInvalidSymbol, "invalid device symbol"),
    CU2CL_ROW(ErrorInvalidHostPointer, "invalid host pointer"),
    CU2CL_ROW(ErrorInvalidDevicePointer, "invalid device pointer"),
    CU2CL_ROW(ErrorInvalidTexture, "invalid texture reference"),
    CU2CL_ROW(ErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    CU2CL_ROW(ErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    CU2CL_ROW(ErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    CU2CL_ROW(ErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    CU2CL_ROW(ErrorNotYetImplemented, "feature not yet implemented"),
    CU2CL_ROW(ErrorInsufficientDriver, "the driver is too old"),
    CU2CL_ROW(ErrorDevicesUnavailable, "the device is busy or unavailable"),
    CU2CL_ROW(ErrorMissingConfiguration, "the launch has no configuration"),
    CU2CL_ROW(ErrorPriorLaunchFailure, "unspecified launch failure in prior launch"),
    CU2CL_ROW(ErrorInvalidDeviceFunction, "invalid device function"),
    CU2CL_ROW(ErrorNoDevice, "no OpenCL device is detected"),
    CU2CL_ROW(ErrorInvalidDevice, "invalid device ordinal"),
    CU2CL_ROW(ErrorInvalidKernelImage, "device kernel image is invalid"),
    CU2CL_ROW(ErrorMapBufferObjectFailed, "mapping of buffer object failed"),
    CU2CL_ROW(ErrorUnmapBufferObjectFailed, "unmapping of buffer object failed"),
    CU2CL_ROW(ErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    CU2CL_ROW(ErrorECCUncorrectable, "uncorrectable ECC error encountered"),
    CU2CL_ROW(ErrorUnsupportedLimit, "limit is not supported on this architecture"),
    CU2CL_ROW(ErrorDeviceAlreadyInUse, "exclusive-thread device already in use by a different thread"),
    CU2CL_ROW(ErrorPeerAccessUnsupported, "peer access is not supported"),
    CU2CL_ROW(ErrorInvalidPtx, "a compilation failed"),
    CU2CL_ROW(ErrorInvalidSource, "device kernel image is invalid"),
    CU2CL_ROW(ErrorFileNotFound, "file not found"),
    CU2CL_ROW(ErrorOperatingSystem, "OS call failed or operation not supported on this OS"),
    CU2CL_ROW(ErrorInvalidResourceHandle, "invalid resource handle"),
    CU2CL_ROW(ErrorIllegalState, "the operation cannot be performed in the present state"),
    CU2CL_ROW(ErrorSymbolNotFound, "named symbol not found"),
    CU2CL_ROW(ErrorNotReady, "device not ready"),
    CU2CL_ROW(ErrorIllegalAddress, "an illegal memory access was encountered"),
    CU2CL_ROW(ErrorLaunchOutOfResources, "too many resources requested for launch"),
    CU2CL_ROW(ErrorLaunchTimeout, "the launch timed out and was terminated"),
    CU2CL_ROW(ErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    CU2CL_ROW(ErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    CU2CL_ROW(ErrorSetOnActiveProcess, "the device is already in use by this process"),
    CU2CL_ROW(ErrorContextIsDestroyed, "context is destroyed"),
    CU2CL_ROW(ErrorAssert, "device-side assert triggered"),
    CU2CL_ROW(ErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    CU2CL_ROW(ErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    CU2CL_ROW(ErrorHardwareStackError, "hardware stack error"),
    CU2CL_ROW(ErrorIllegalInstruction, "an illegal instruction was encountered"),
    CU2CL_ROW(ErrorMisalignedAddress, "misaligned address"),
    CU2CL_ROW(ErrorInvalidAddressSpace, "operation not supported on global/shared address space"),
    CU2CL_ROW(ErrorInvalidPc, "invalid program counter"),
    CU2CL_ROW(ErrorLaunchFailure, "unspecified launch failure"),
    CU2CL_ROW(ErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    CU2CL_ROW(ErrorNotPermitted, "operation not permitted"),
    CU2CL_ROW(ErrorNotSupported, "operation not supported"),
    CU2CL_ROW(ErrorSystemNotReady, "system not yet initialized"),
    CU2CL_ROW(ErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    CU2CL_ROW(ErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    CU2CL_ROW(ErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"),
    CU2CL_ROW(ErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    CU2CL_ROW(ErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    CU2CL_ROW(ErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    CU2CL_ROW(ErrorStreamCaptureImplicit,
              "operation would make the legacy stream depend on a capturing blocking stream"),
    CU2CL_ROW(ErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"),
    CU2CL_ROW(ErrorGraphExecUpdateFailure,
              "the graph update was not performed because it included changes which violated constraints specific to "
              "instantiated graph update"),
    CU2CL_ROW(ErrorUnknown, "unknown error"),
};
#undef CU2CL_ROW

const ErrorText& text_of(cu2clError_t code) {
    static constexpr ErrorText unrecognised{cu2clErrorUnknown, "unrecognized error code", "unrecognized error code"};
    for (const ErrorText& text : error_texts) {
        if (text.code == code) return text;
    }
    return unrecognised;
}

}  // namespace

cu2clError_t cu2clPeekAtLastError() {
    note_failure_seen();
    const cu2clError_t sticky = runtime().devices.sticky_error;
    return sticky != cu2clSuccess ? sticky : last_error();
}

cu2clError_t cu2clGetLastError() {
    const cu2clError_t error = cu2clPeekAtLastError();
    clear_last_error();
    return error;
}

const char* cu2clGetErrorName(cu2clError_t error) { return text_of(error).name; }
const char* cu2clGetErrorString(cu2clError_t error) { return text_of(error).description; }
const char* cu2clGetLastErrorMessage() { return last_error_message(); }
