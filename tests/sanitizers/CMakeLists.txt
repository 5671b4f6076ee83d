# The part of scripts/test-sanitizers that is cheap enough for every run: the runtime's memory and queues are built again,
# under ASan and UBSan, for the tests of faults and of the runtime. Leaks are found in all of the libraries.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so
    OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
if(CU2CL_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT EXISTS "${asan}" OR NOT TARGET faults_test)
    return()
endif()

set(core api/runtime core/device/queue core/launch/enqueue core/launch/pointers core/log/kernel_log
    core/memory/address_space core/memory/heap core/memory/operation core/streams/backlog core/streams/stream
    core/transfer/commands core/transfer/transfers)
list(JOIN core "|" pattern)
list(TRANSFORM core REPLACE ".+" "${PROJECT_SOURCE_DIR}/runtime/\\0.cpp")
add_library(sanitized_runtime SHARED ${core} "$<FILTER:$<TARGET_OBJECTS:cu2cl_runtime>,EXCLUDE,/(${pattern}).cpp>")
target_include_directories(sanitized_runtime PRIVATE "$<TARGET_PROPERTY:cu2cl_runtime,INCLUDE_DIRECTORIES>")
target_compile_definitions(sanitized_runtime PRIVATE "$<TARGET_PROPERTY:cu2cl_runtime,COMPILE_DEFINITIONS>")
target_link_libraries(sanitized_runtime PRIVATE cu2cl_format OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_options(sanitized_runtime PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized_runtime PRIVATE -fsanitize=address,undefined)
get_target_property(soversion cu2cl_runtime SOVERSION)
set_target_properties(sanitized_runtime PROPERTIES
    OUTPUT_NAME cu2cl_runtime SOVERSION ${soversion} LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    EXPORT_COMPILE_COMMANDS OFF)

set(sanitized "${CMAKE_CURRENT_SOURCE_DIR}/with-options" "${CMAKE_COMMAND}" -E env
    "LD_PRELOAD=${asan}" "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}")
cu2cl_device_test(sanitizers.faults cpu COMMAND ${sanitized} $<TARGET_FILE:faults_test>)
cu2cl_device_test(sanitizers.runtime cpu COMMAND ${sanitized} $<TARGET_FILE:runtime_test> --gtest_filter=Memory*:Streams*)
