/* The part of <cu2cl/runtime.h> for graphs, stream capture and memory pools. */
#pragma once

#include <cu2cl/default_stream.h>
#include <cu2cl/runtime_types.h>
#include <cu2cl/vector_types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cu2cl_graph* cu2clGraph_t;
typedef struct cu2cl_graph_node* cu2clGraphNode_t;
typedef struct cu2cl_graph_exec* cu2clGraphExec_t;
typedef struct cu2cl_memory_pool* cu2clMemPool_t;

#define cu2clEventRecordExternal 0x01
#define cu2clEventWaitExternal 0x01

typedef enum cu2clStreamCaptureMode {
    cu2clStreamCaptureModeGlobal = 0,
    cu2clStreamCaptureModeThreadLocal = 1,
    cu2clStreamCaptureModeRelaxed = 2,
} cu2clStreamCaptureMode;

typedef enum cu2clStreamCaptureStatus {
    cu2clStreamCaptureStatusNone = 0,
    cu2clStreamCaptureStatusActive = 1,
    cu2clStreamCaptureStatusInvalidated = 2,
} cu2clStreamCaptureStatus;

typedef enum cu2clGraphNodeType {
    cu2clGraphNodeTypeKernel = 0,
    cu2clGraphNodeTypeMemcpy = 1,
    cu2clGraphNodeTypeMemset = 2,
    cu2clGraphNodeTypeHost = 3,
    cu2clGraphNodeTypeGraph = 4,
    cu2clGraphNodeTypeEmpty = 5,
    cu2clGraphNodeTypeWaitEvent = 6,
    cu2clGraphNodeTypeEventRecord = 7,
    cu2clGraphNodeTypeMemAlloc = 10,
    cu2clGraphNodeTypeMemFree = 11,
} cu2clGraphNodeType;

typedef enum cu2clGraphInstantiateFlags {
    cu2clGraphInstantiateFlagAutoFreeOnLaunch = 1,
    cu2clGraphInstantiateFlagUseNodePriority = 8,
} cu2clGraphInstantiateFlags;

typedef enum cu2clGraphExecUpdateResult {
    cu2clGraphExecUpdateSuccess = 0,
    cu2clGraphExecUpdateError = 1,
    cu2clGraphExecUpdateErrorTopologyChanged = 2,
    cu2clGraphExecUpdateErrorNodeTypeChanged = 3,
    cu2clGraphExecUpdateErrorFunctionChanged = 4,
    cu2clGraphExecUpdateErrorParametersChanged = 5,
    cu2clGraphExecUpdateErrorNotSupported = 6,
} cu2clGraphExecUpdateResult;

typedef struct cu2clGraphExecUpdateResultInfo {
    cu2clGraphExecUpdateResult result;
    cu2clGraphNode_t errorNode;
    cu2clGraphNode_t errorFromNode;
} cu2clGraphExecUpdateResultInfo;

typedef struct cu2clKernelNodeParams {
    void* func;
    dim3 gridDim;
    dim3 blockDim;
    unsigned int sharedMemBytes;
    void** kernelParams;
    void** extra; /* Must be null. */
} cu2clKernelNodeParams;

typedef struct cu2clMemsetParams {
    void* dst;
    size_t pitch;
    unsigned int value;
    unsigned int elementSize;
    size_t width;
    size_t height;
} cu2clMemsetParams;

typedef struct cu2clHostNodeParams {
    cu2clHostFn_t fn;
    void* userData;
} cu2clHostNodeParams;

/* Capture */

cu2clError_t cu2clStreamBeginCapture(cu2clStream_t stream, cu2clStreamCaptureMode mode);
cu2clError_t cu2clStreamEndCapture(cu2clStream_t stream, cu2clGraph_t* graph);
cu2clError_t cu2clStreamIsCapturing(cu2clStream_t stream, cu2clStreamCaptureStatus* status);

/* Graphs. A new node runs after the `count` nodes of `after`. */

cu2clError_t cu2clGraphCreate(cu2clGraph_t* graph, unsigned int flags);
cu2clError_t cu2clGraphClone(cu2clGraph_t* clone, cu2clGraph_t original);
cu2clError_t cu2clGraphDestroy(cu2clGraph_t graph);
cu2clError_t cu2clGraphAddKernelNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clKernelNodeParams* launch);
cu2clError_t cu2clGraphAddMemcpyNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clMemcpy3DParms* copy);
cu2clError_t cu2clGraphAddMemcpyNode1D(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                       size_t count, void* to, const void* from, size_t size, cu2clMemcpyKind kind);
cu2clError_t cu2clGraphAddMemsetNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clMemsetParams* fill);
cu2clError_t cu2clGraphAddHostNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                   size_t count, const cu2clHostNodeParams* call);
cu2clError_t cu2clGraphAddChildGraphNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                         size_t count, cu2clGraph_t child);
cu2clError_t cu2clGraphAddEmptyNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                    size_t count);
cu2clError_t cu2clGraphAddEventRecordNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                          size_t count, cu2clEvent_t event);
cu2clError_t cu2clGraphAddEventWaitNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                        size_t count, cu2clEvent_t event);
/* `edge_data` must be null. */
cu2clError_t cu2clGraphAddDependencies(cu2clGraph_t graph, const cu2clGraphNode_t* from, const cu2clGraphNode_t* to,
                                       const void* edge_data, size_t count);
cu2clError_t cu2clGraphGetNodes(cu2clGraph_t graph, cu2clGraphNode_t* nodes, size_t* count);
cu2clError_t cu2clGraphGetRootNodes(cu2clGraph_t graph, cu2clGraphNode_t* nodes, size_t* count);
cu2clError_t cu2clGraphNodeGetType(cu2clGraphNode_t node, cu2clGraphNodeType* type);
cu2clError_t cu2clGraphKernelNodeGetParams(cu2clGraphNode_t node, cu2clKernelNodeParams* launch);
cu2clError_t cu2clGraphKernelNodeSetParams(cu2clGraphNode_t node, const cu2clKernelNodeParams* launch);

/* Executable graphs */

cu2clError_t cu2clGraphInstantiate(cu2clGraphExec_t* exec, cu2clGraph_t graph,
                                   unsigned long long flags CU2CL_DEFAULT(0));
cu2clError_t cu2clGraphInstantiateWithFlags(cu2clGraphExec_t* exec, cu2clGraph_t graph,
                                            unsigned long long flags CU2CL_DEFAULT(0));
cu2clError_t cu2clGraphUpload(cu2clGraphExec_t exec, cu2clStream_t stream);
cu2clError_t cu2clGraphLaunch(cu2clGraphExec_t exec, cu2clStream_t stream);
cu2clError_t cu2clGraphExecUpdate(cu2clGraphExec_t exec, cu2clGraph_t graph, cu2clGraphExecUpdateResultInfo* info);
cu2clError_t cu2clGraphExecKernelNodeSetParams(cu2clGraphExec_t exec, cu2clGraphNode_t node,
                                               const cu2clKernelNodeParams* launch);
cu2clError_t cu2clGraphExecMemcpyNodeSetParams1D(cu2clGraphExec_t exec, cu2clGraphNode_t node, void* to,
                                                 const void* from, size_t size, cu2clMemcpyKind kind);
cu2clError_t cu2clGraphExecDestroy(cu2clGraphExec_t exec);

/* Memory pools. They count what is allocated from them, and keep nothing in reserve. */

typedef enum cu2clMemPoolAttr {
    cu2clMemPoolReuseFollowEventDependencies = 1,
    cu2clMemPoolReuseAllowOpportunistic = 2,
    cu2clMemPoolReuseAllowInternalDependencies = 3,
    cu2clMemPoolAttrReleaseThreshold = 4,
    cu2clMemPoolAttrReservedMemCurrent = 5,
    cu2clMemPoolAttrReservedMemHigh = 6,
    cu2clMemPoolAttrUsedMemCurrent = 7,
    cu2clMemPoolAttrUsedMemHigh = 8,
} cu2clMemPoolAttr;

typedef enum cu2clMemAllocationType {
    cu2clMemAllocationTypeInvalid = 0,
    cu2clMemAllocationTypePinned = 1,
} cu2clMemAllocationType;

typedef enum cu2clMemAllocationHandleType { cu2clMemHandleTypeNone = 0 } cu2clMemAllocationHandleType;

typedef struct cu2clMemPoolProps {
    cu2clMemAllocationType allocType;
    cu2clMemAllocationHandleType handleTypes;
    cu2clMemLocation location;
    void* win32SecurityAttributes;
    size_t maxSize;
} cu2clMemPoolProps;

cu2clError_t cu2clMemPoolCreate(cu2clMemPool_t* pool, const cu2clMemPoolProps* properties);
cu2clError_t cu2clMemPoolDestroy(cu2clMemPool_t pool);
cu2clError_t cu2clDeviceGetDefaultMemPool(cu2clMemPool_t* pool, int device);
cu2clError_t cu2clDeviceGetMemPool(cu2clMemPool_t* pool, int device);
cu2clError_t cu2clDeviceSetMemPool(int device, cu2clMemPool_t pool);
cu2clError_t cu2clMemPoolGetAttribute(cu2clMemPool_t pool, cu2clMemPoolAttr attribute, void* value);
cu2clError_t cu2clMemPoolSetAttribute(cu2clMemPool_t pool, cu2clMemPoolAttr attribute, void* value);
cu2clError_t cu2clMemPoolTrimTo(cu2clMemPool_t pool, size_t bytes_to_keep);
cu2clError_t cu2clMallocFromPoolAsync(void** pointer, size_t size, cu2clMemPool_t pool, cu2clStream_t stream);

#ifdef __cplusplus
}

/* The forms of earlier CUDA versions, and typed pointers. */

inline cu2clError_t cu2clGraphInstantiate(cu2clGraphExec_t* exec, cu2clGraph_t graph, cu2clGraphNode_t* /*failed*/,
                                          char* /*log*/, size_t /*log_size*/) {
    return cu2clGraphInstantiate(exec, graph, 0);
}

inline cu2clError_t cu2clGraphAddDependencies(cu2clGraph_t graph, const cu2clGraphNode_t* from,
                                              const cu2clGraphNode_t* to, size_t count) {
    return cu2clGraphAddDependencies(graph, from, to, nullptr, count);
}

inline cu2clError_t cu2clGraphExecUpdate(cu2clGraphExec_t exec, cu2clGraph_t graph, cu2clGraphNode_t* failed,
                                         cu2clGraphExecUpdateResult* result) {
    cu2clGraphExecUpdateResultInfo info{cu2clGraphExecUpdateError, nullptr, nullptr};
    const cu2clError_t status = cu2clGraphExecUpdate(exec, graph, &info);
    if (failed != nullptr) *failed = info.errorNode;
    if (result != nullptr) *result = info.result;
    return status;
}

template <class T>
cu2clError_t cu2clMallocFromPoolAsync(T** pointer, size_t size, cu2clMemPool_t pool, cu2clStream_t stream) {
    return cu2clMallocFromPoolAsync(reinterpret_cast<void**>(pointer), size, pool, stream);
}

template <class T>
cu2clError_t cu2clMallocAsync(T** pointer, size_t size, cu2clMemPool_t pool, cu2clStream_t stream) {
    return cu2clMallocFromPoolAsync(pointer, size, pool, stream);
}
#endif
