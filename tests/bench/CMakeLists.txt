# The benchmarks' kernels are right, at a small size, and bench/run.py reports them. Nothing here judges a time.
if(NOT TARGET ported_kernels)
    return()
endif()

add_test(NAME bench.build
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" -t ported_kernels ported_kth_law kth_law_by_hand)
set_tests_properties(bench.build PROPERTIES FIXTURES_SETUP bench.build TIMEOUT 600)

foreach(device cpu gpu)
    cu2cl_device_test(bench.${device}.kernels ${device} NEEDS bench.build COMMAND $<TARGET_FILE:ported_kernels> 256)
endforeach()
cu2cl_device_test(bench.fpga-emu.report fpga-emu NEEDS bench.build
    COMMAND "${PROJECT_SOURCE_DIR}/bench/run.py" --build "${PROJECT_BINARY_DIR}" --no-build --only kth-law --rounds 1
        --json "${CMAKE_CURRENT_BINARY_DIR}/report.json")
