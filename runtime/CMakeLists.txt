find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(cu2cl_runtime SHARED
    src/api_device.cpp
    src/api_memory.cpp
    src/api_native.cpp
    src/api_transfer.cpp
    src/arrays.cpp
    src/build.cpp
    src/build_log.cpp
    src/cache.cpp
    src/capture.cpp
    src/device.cpp
    src/driver_faults.cpp
    src/drivers.cpp
    src/enqueue.cpp
    src/errors.cpp
    src/form_fit.cpp
    src/graph.cpp
    src/heap.cpp
    src/host_functions.cpp
    src/kernel_log.cpp
    src/lambdas.cpp
    src/large_shared.cpp
    src/launch.cpp
    src/library.cpp
    src/manifest.cpp
    src/memory.cpp
    src/messages.cpp
    src/offline.cpp
    src/opencl.cpp
    src/pointer_table.cpp
    src/pools.cpp
    src/program.cpp
    src/properties.cpp
    src/registry.cpp
    src/routes.cpp
    src/runtime.cpp
    src/signature.cpp
    src/stray_pointers.cpp
    src/streams.cpp
    src/system.cpp
    src/textures.cpp
    src/transfer.cpp
    src/variants.cpp)
target_include_directories(cu2cl_runtime
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE internal)
target_include_directories(cu2cl_runtime SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_features(cu2cl_runtime INTERFACE cxx_std_17)
target_compile_options(cu2cl_runtime PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_libraries(cu2cl_runtime
    PUBLIC OpenCL::OpenCL
    PRIVATE Threads::Threads $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${CMAKE_DL_LIBS})
# It registers exit handlers and starts a thread, so it must stay loaded.
target_link_options(cu2cl_runtime PRIVATE "LINKER:-z,nodelete" "LINKER:-Bsymbolic-functions")
cu2cl_export(cu2cl_runtime runtime)
install(DIRECTORY include/ TYPE INCLUDE)

# The headers that cu2cl's own libraries, programs and tests share.
add_library(cu2cl_runtime_internal INTERFACE)
target_include_directories(cu2cl_runtime_internal INTERFACE internal)
target_link_libraries(cu2cl_runtime_internal INTERFACE cu2cl_runtime)

add_subdirectory(libraries)
