/* cuFFT's API on OpenCL, with `cufft` spelt `cu2clfft`; link cu2cl::fft. Callable from C and from any thread. Each
 * function keeps the contract of its cuFFT counterpart; docs/libraries.md lists the differences.
 * The translator accepts exactly the names that are declared here, so declare only what works. */
#pragma once

#include <cu2cl/complex.h>
#include <cu2cl/runtime_types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of cuFFT that the API follows. */
#define CU2CLFFT_VER_MAJOR 12
#define CU2CLFFT_VER_MINOR 0
#define CU2CLFFT_VER_PATCH 0
#define CU2CLFFT_VERSION 12000

#define CU2CLFFT_FORWARD (-1)
#define CU2CLFFT_INVERSE 1
#define CU2CLFFT_PLAN_NULL (-1)

/* With the codes that CUDA 13 has removed, which error-printing switches still name. */
typedef enum cu2clfftResult_t {
    CU2CLFFT_SUCCESS = 0,
    CU2CLFFT_INVALID_PLAN = 1,
    CU2CLFFT_ALLOC_FAILED = 2,
    CU2CLFFT_INVALID_TYPE = 3,
    CU2CLFFT_INVALID_VALUE = 4,
    CU2CLFFT_INTERNAL_ERROR = 5,
    CU2CLFFT_EXEC_FAILED = 6,
    CU2CLFFT_SETUP_FAILED = 7,
    CU2CLFFT_INVALID_SIZE = 8,
    CU2CLFFT_UNALIGNED_DATA = 9,
    CU2CLFFT_INCOMPLETE_PARAMETER_LIST = 10,
    CU2CLFFT_INVALID_DEVICE = 11,
    CU2CLFFT_PARSE_ERROR = 12,
    CU2CLFFT_NO_WORKSPACE = 13,
    CU2CLFFT_NOT_IMPLEMENTED = 14,
    CU2CLFFT_LICENSE_ERROR = 15,
    CU2CLFFT_NOT_SUPPORTED = 16,
    CU2CLFFT_MISSING_DEPENDENCY = 17,
    CU2CLFFT_NVRTC_FAILURE = 18,
    CU2CLFFT_NVJITLINK_FAILURE = 19,
    CU2CLFFT_NVSHMEM_FAILURE = 20,
} cu2clfftResult;

typedef enum cu2clfftType_t {
    CU2CLFFT_C2C = 0x29,
    CU2CLFFT_R2C = 0x2a,
    CU2CLFFT_C2R = 0x2c,
    CU2CLFFT_Z2Z = 0x69,
    CU2CLFFT_D2Z = 0x6a,
    CU2CLFFT_Z2D = 0x6c,
} cu2clfftType;

typedef int cu2clfftHandle;
typedef float cu2clfftReal;
typedef double cu2clfftDoubleReal;
typedef cuComplex cu2clfftComplex;
typedef cuDoubleComplex cu2clfftDoubleComplex;

/* Plans in one step */

cu2clfftResult cu2clfftPlan1d(cu2clfftHandle* plan, int nx, cu2clfftType type, int batch);
cu2clfftResult cu2clfftPlan2d(cu2clfftHandle* plan, int nx, int ny, cu2clfftType type);
cu2clfftResult cu2clfftPlan3d(cu2clfftHandle* plan, int nx, int ny, int nz, cu2clfftType type);
cu2clfftResult cu2clfftPlanMany(cu2clfftHandle* plan, int rank, const int* n, const int* inembed, int istride,
                                int idist, const int* onembed, int ostride, int odist, cu2clfftType type, int batch);
cu2clfftResult cu2clfftDestroy(cu2clfftHandle plan);

/* Plans in two steps */

cu2clfftResult cu2clfftCreate(cu2clfftHandle* plan);
cu2clfftResult cu2clfftMakePlan1d(cu2clfftHandle plan, int nx, cu2clfftType type, int batch, size_t* work_size);
cu2clfftResult cu2clfftMakePlan2d(cu2clfftHandle plan, int nx, int ny, cu2clfftType type, size_t* work_size);
cu2clfftResult cu2clfftMakePlan3d(cu2clfftHandle plan, int nx, int ny, int nz, cu2clfftType type, size_t* work_size);
cu2clfftResult cu2clfftMakePlanMany(cu2clfftHandle plan, int rank, const int* n, const int* inembed, int istride,
                                    int idist, const int* onembed, int ostride, int odist, cu2clfftType type, int batch,
                                    size_t* work_size);
cu2clfftResult cu2clfftMakePlanMany64(cu2clfftHandle plan, int rank, const long long* n, const long long* inembed,
                                      long long istride, long long idist, const long long* onembed, long long ostride,
                                      long long odist, cu2clfftType type, long long batch, size_t* work_size);

/* Work areas */

cu2clfftResult cu2clfftEstimate1d(int nx, cu2clfftType type, int batch, size_t* work_size);
cu2clfftResult cu2clfftEstimate2d(int nx, int ny, cu2clfftType type, size_t* work_size);
cu2clfftResult cu2clfftEstimate3d(int nx, int ny, int nz, cu2clfftType type, size_t* work_size);
cu2clfftResult cu2clfftEstimateMany(int rank, const int* n, const int* inembed, int istride, int idist,
                                    const int* onembed, int ostride, int odist, cu2clfftType type, int batch,
                                    size_t* work_size);
cu2clfftResult cu2clfftGetSize1d(cu2clfftHandle plan, int nx, cu2clfftType type, int batch, size_t* work_size);
cu2clfftResult cu2clfftGetSize2d(cu2clfftHandle plan, int nx, int ny, cu2clfftType type, size_t* work_size);
cu2clfftResult cu2clfftGetSize3d(cu2clfftHandle plan, int nx, int ny, int nz, cu2clfftType type, size_t* work_size);
cu2clfftResult cu2clfftGetSizeMany(cu2clfftHandle plan, int rank, const int* n, const int* inembed, int istride,
                                   int idist, const int* onembed, int ostride, int odist, cu2clfftType type, int batch,
                                   size_t* work_size);
cu2clfftResult cu2clfftGetSizeMany64(cu2clfftHandle plan, int rank, const long long* n, const long long* inembed,
                                     long long istride, long long idist, const long long* onembed, long long ostride,
                                     long long odist, cu2clfftType type, long long batch, size_t* work_size);
cu2clfftResult cu2clfftGetSize(cu2clfftHandle plan, size_t* work_size);
cu2clfftResult cu2clfftSetAutoAllocation(cu2clfftHandle plan, int automatic);
cu2clfftResult cu2clfftSetWorkArea(cu2clfftHandle plan, void* work_area);

/* Transforms */

cu2clfftResult cu2clfftSetStream(cu2clfftHandle plan, cu2clStream_t stream);
cu2clfftResult cu2clfftExecC2C(cu2clfftHandle plan, cu2clfftComplex* input, cu2clfftComplex* output, int direction);
cu2clfftResult cu2clfftExecR2C(cu2clfftHandle plan, cu2clfftReal* input, cu2clfftComplex* output);
cu2clfftResult cu2clfftExecC2R(cu2clfftHandle plan, cu2clfftComplex* input, cu2clfftReal* output);
cu2clfftResult cu2clfftExecZ2Z(cu2clfftHandle plan, cu2clfftDoubleComplex* input, cu2clfftDoubleComplex* output,
                               int direction);
cu2clfftResult cu2clfftExecD2Z(cu2clfftHandle plan, cu2clfftDoubleReal* input, cu2clfftDoubleComplex* output);
cu2clfftResult cu2clfftExecZ2D(cu2clfftHandle plan, cu2clfftDoubleComplex* input, cu2clfftDoubleReal* output);

cu2clfftResult cu2clfftGetVersion(int* version);

#ifdef __cplusplus
}
#endif
