if(NOT TARGET cu2cl_interop)
    return()
endif()

# The same tests are linked twice: with a double in CUDA's place, and with CUDA itself.
add_library(interop_cases OBJECT
    atomics_test.cpp packed_memory_test.cpp routed_launch_test.cpp shared_buffer_test.cpp support.cpp)
target_include_directories(interop_cases SYSTEM PUBLIC "${CU2CL_CUDA_INCLUDE_DIR}")
target_link_libraries(interop_cases PUBLIC cu2cl::interop test_module GTest::gtest)

# It has the driver's name, so the library finds it already loaded. Its own folder keeps it from every other program.
add_library(cuda_double SHARED cuda_double.cpp)
target_include_directories(cuda_double SYSTEM PRIVATE "${CU2CL_CUDA_INCLUDE_DIR}")
target_compile_options(cuda_double PRIVATE -O1)
set_target_properties(cuda_double PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/double")

add_executable(interop_test faults_test.cpp signals_test.cpp)
target_link_libraries(interop_test PRIVATE interop_cases cuda_double driver_layer)

foreach(device cpu fpga-emu dsp)
    cu2cl_device_test(interop.${device} ${device} COMMAND $<TARGET_FILE:interop_test>)
endforeach()

if(CU2CL_CUDART)
    add_executable(interop_gpu_test)
    target_link_libraries(interop_gpu_test PRIVATE interop_cases)
    cu2cl_add_cuda_source(interop_gpu_test cuda_side.cu)
    foreach(device gpu cpu)
        cu2cl_device_test(interop.cuda_and_${device} ${device} COMMAND $<TARGET_FILE:interop_gpu_test>)
        set_property(TEST interop.cuda_and_${device} PROPERTY LABELS gpu)
    endforeach()
    cu2cl_device_test(interop.cuda_and_gpu_queue gpu
        COMMAND "${CMAKE_COMMAND}" -E env CU2CL_GPU_QUEUE=1 $<TARGET_FILE:interop_gpu_test>)
    set_property(TEST interop.cuda_and_gpu_queue PROPERTY LABELS gpu)
endif()
