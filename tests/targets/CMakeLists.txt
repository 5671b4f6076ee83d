# The targets' forms, and binaries that are compiled ahead of time.
if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

set(check "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}")

# Adds the fixture targets.port.STEM, and sets `program` and `port`. Further arguments go to cu2cl.
macro(port_for_targets source)
    set(path "${source}")
    cmake_path(GET path STEM stem)
    set(port targets.port.${stem})
    set(program "${CMAKE_CURRENT_BINARY_DIR}/${stem}/build/${stem}")
    add_test(NAME ${port} COMMAND ${check} port "${CMAKE_CURRENT_BINARY_DIR}/${stem}" "${source}" ${ARGN})
    set_tests_properties(${port} PROPERTIES FIXTURES_SETUP ${port} TIMEOUT 300
        ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endmacro()

# check_on(NAME DEVICE CHECK [ARGUMENT...]), for the program that was ported last.
function(check_on name device what)
    cu2cl_device_test(targets.${device}.${name} ${device} NEEDS ${port} COMMAND ${check} ${what} "${program}" ${ARGN})
endfunction()

file(GLOB recordings CONFIGURE_DEPENDS ../conformance/core/*.expected)
foreach(expected IN LISTS recordings)
    cmake_path(REPLACE_EXTENSION expected cu OUTPUT_VARIABLE source)
    # Otherwise none of these programs' launches would run in the target's form.
    set(dsp_target ti-c66x)
    set(choices)
    if(source MATCHES "/atomic[^/]*$")
        set(dsp_target hexagon)
    elseif(source MATCHES "/(complex_numbers|interior_pointers)[^/]*$")
        set(choices --fpga all=aliased)
    endif()
    port_for_targets("${source}" --target nvidia,cpu,intel-fpga,${dsp_target} ${choices})
    check_on(${stem} cpu prints_in_form cpu "${expected}")
    check_on(${stem} gpu prints_in_form nvidia "${expected}")
    check_on(${stem} fpga-emu prints_in_form intel-fpga "${expected}")
    check_on(${stem} dsp prints_in_form ${dsp_target} "${expected}")
endforeach()

port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/designs.cu" --target intel-fpga,hexagon
    --fpga asked_for_range=ndrange,8x4 --fpga heavy_single=single,64 --fpga shift_aliased=aliased)
check_on(designs fpga-emu designs)
check_on(designs dsp prints_in_form hexagon "${CMAKE_CURRENT_SOURCE_DIR}/designs.expected")
check_on(designs_offline fpga-emu offline "${CMAKE_CURRENT_SOURCE_DIR}/designs.expected")
check_on(designs_offline dsp offline "${CMAKE_CURRENT_SOURCE_DIR}/designs.expected")

port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/fpga_values.cu" --target intel-fpga --fpga all=inner=8
    --fpga wide=simd=4 --fpga stated_shared=shared=2K --fpga unrolled=unroll=4 --fpga unrolled=inner=1
    --fpga row_sums=unroll=32)
check_on(fpga_values fpga-emu fpga_values)
check_on(fpga_values cpu passes_in_form cpu)
check_on(fpga_values oclgrind passes_in_form portable)

# The same source, as a host program, prints what is expected.
set(loops_expected "${CMAKE_CURRENT_BINARY_DIR}/loops.expected")
add_executable(loops_reference loops/loops.cu)
set_source_files_properties(loops/loops.cu PROPERTIES LANGUAGE CXX)
set_property(TARGET loops_reference PROPERTY EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(loops_reference PRIVATE -DREFERENCE -O0 -w)
add_custom_command(TARGET loops_reference POST_BUILD COMMAND loops_reference > "${loops_expected}")
port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/loops/loops.cu" --target hexagon)
check_on(loops dsp prints_in_form hexagon "${loops_expected}")

port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/inline_ptx.cu" --target nvidia)
check_on(inline_ptx gpu prints_in_form nvidia "${CMAKE_CURRENT_SOURCE_DIR}/inline_ptx.expected")
check_on(inline_ptx cpu needs_nvidia)

port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/nvidia_math.cu" --target nvidia)
check_on(nvidia_math gpu passes_in_form nvidia)

port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/variants.cu" --target nvidia,cpu)
check_on(variants cpu variants cpu)
check_on(variants gpu variants nvidia)

port_for_targets("${CMAKE_CURRENT_SOURCE_DIR}/local_memory.cu" --target ti-c66x)
check_on(local_memory dsp local_memory)

if(TARGET cu2cl_fft)
    port_for_targets("${PROJECT_SOURCE_DIR}/samples/cufft_kthlaw/cufft_kthlaw.cu" --target intel-fpga,hexagon)
    check_on(sample_offline fpga-emu sample_offline)
    check_on(sample_replays fpga-emu sample_replays intel-fpga)
    check_on(sample_replays dsp sample_replays hexagon)
    check_on(sample_small dsp sample_small)
    check_on(sample_routed dsp sample_routed)
endif()

foreach(what advice wrong_options choices_of_builds)
    add_test(NAME targets.${what} COMMAND ${check} ${what})
    set_tests_properties(targets.${what} PROPERTIES TIMEOUT 300)
endforeach()
