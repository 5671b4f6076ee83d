# The functions that find_package(cu2cl) defines.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

function(_cu2cl_add_embedding target module sources dependencies)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cu2clEmbed.cmake")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/cu2cl-embedded/${target}/${module}.cpp")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -P "${script}" "${output}" "${module}" ${sources}
        DEPENDS "${script}" ${dependencies}
        DEPFILE "${output}.d"
        COMMENT "Embedding the kernels of ${module}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()

# cu2cl_embed(<target> MODULE <name> SOURCES <file.cl> [<file.TARGET.cl>...])
#
# Compiles the forms of one module, each with the manifest <file>.json beside it, into <target>, as
# cu2cl_embedded_<name>. Editing any of those files rebuilds it. The target must link cu2cl::runtime or cu2cl::interop.
function(cu2cl_embed target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "MODULE" "SOURCES")
    if(NOT arg_MODULE MATCHES "^[A-Za-z0-9_]+$" OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: cu2cl_embed(<target> MODULE <letters_and_digits> SOURCES <file.cl>...)")
    endif()
    set(sources "")
    set(manifests "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND sources "${source}")
        list(APPEND manifests "${source}.json")
    endforeach()
    _cu2cl_add_embedding(${target} ${arg_MODULE} "${sources}" "${sources};${manifests}")
endfunction()

# cu2cl_link_cuda_libraries(<target> [<name>...])
#
# Links libraries of the CUDA Toolkit, such as cufft, into a project that has the CUDA language. Unlike
# find_package(CUDAToolkit), it works with a toolkit that is newer than CMake.
function(cu2cl_link_cuda_libraries target)
    foreach(name IN LISTS ARGN)
        find_library(CU2CL_CUDA_${name} ${name} HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${CU2CL_CUDA_${name}}")
    endforeach()
endfunction()

# A full port takes cu2cl's libraries where the target had CUDA's.
function(_cu2cl_replace_cuda_libraries target)
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
        get_property(libraries TARGET ${target} PROPERTY ${property})
        list(TRANSFORM libraries REPLACE "^(CUDA::)?cu(fft|blas|rand)(_static)?$" "cu2cl::\\2")
        list(FILTER libraries EXCLUDE REGEX "^(CUDA::)?cudart(_static)?$")
        set_property(TARGET ${target} PROPERTY ${property} ${libraries})
    endforeach()
endfunction()

# The translator's flags for parsing as the target compiles: its include folders, definitions and language standard.
function(_cu2cl_parse_flags target result)
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(flags
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>")
    # The build type's flags hold -DNDEBUG, which decides whether kernels have their asserts.
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "${config}" upper)
        string(REGEX MATCHALL " -D[^ ]+" defined " ${CMAKE_CXX_FLAGS_${upper}} ${CMAKE_CUDA_FLAGS_${upper}}")
        list(REMOVE_DUPLICATES defined)
        list(TRANSFORM defined REPLACE "^ (.*)" "$<$<CONFIG:${config}>:\\1>")
        list(APPEND flags ${defined})
    endforeach()
    string(REGEX MATCHALL " -[DI][^ ]+" defined " ${CMAKE_CUDA_FLAGS}")
    list(TRANSFORM defined STRIP)
    list(APPEND flags ${defined})
    foreach(language CUDA CXX)
        get_property(standard TARGET ${target} PROPERTY ${language}_STANDARD)
        if(standard MATCHES "^(17|20|23)$")
            list(APPEND flags "-std=c++${standard}")
            break()
        endif()
    endforeach()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The same for the flags that only one source has.
function(_cu2cl_source_flags source result)
    get_property(includes SOURCE "${source}" PROPERTY INCLUDE_DIRECTORIES)
    get_property(definitions SOURCE "${source}" PROPERTY COMPILE_DEFINITIONS)
    list(TRANSFORM includes PREPEND "--file-flag=${source}=-I")
    list(TRANSFORM definitions PREPEND "--file-flag=${source}=-D")
    set(${result} ${includes} ${definitions} PARENT_SCOPE)
endfunction()

# The smallest folder that has all the files in it.
function(_cu2cl_common_folder files result)
    list(GET files 0 folder)
    foreach(file IN LISTS files)
        cmake_path(GET file PARENT_PATH parent)
        cmake_path(IS_PREFIX folder "${parent}" is_inside)
        while(NOT is_inside)
            cmake_path(GET folder PARENT_PATH folder)
            cmake_path(IS_PREFIX folder "${parent}" is_inside)
        endwhile()
    endforeach()
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# cu2cl_port(<target> [KERNELS <name>...] [SOURCES <file.cu>...] [TARGETS <target>...])
#
# Translates the .cu files of <target> whenever they or their headers change, and builds the results in their place.
# Without KERNELS this is a full port, which needs no CUDA compiler. With KERNELS, those kernels move to OpenCL and the
# rest stays on CUDA. SOURCES names the files to translate, if not all; TARGETS asks for further forms of the kernels,
# such as intel-fpga. Call it in the directory that defines <target>, after its sources and libraries are listed.
function(cu2cl_port target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;SOURCES;TARGETS")
    if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "usage: cu2cl_port(<target> [KERNELS <name>...] [SOURCES <file.cu>...] [TARGETS <name>...])")
    endif()
    if(arg_KERNELS AND NOT TARGET cu2cl::interop)
        message(FATAL_ERROR "cu2cl_port(${target} KERNELS ...) needs cu2cl::interop; build cu2cl with CUDA's headers")
    endif()

    get_property(listed TARGET ${target} PROPERTY SOURCES)
    set(wanted "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND wanted "${source}")
    endforeach()
    set(kept "")
    set(sources "")
    foreach(entry IN LISTS listed)
        cmake_path(ABSOLUTE_PATH entry NORMALIZE OUTPUT_VARIABLE source)
        get_property(language SOURCE "${source}" PROPERTY LANGUAGE)
        if(source IN_LIST wanted OR (NOT wanted AND (source MATCHES "\\.cu$" OR language STREQUAL "CUDA")))
            list(APPEND sources "${source}")
        else()
            list(APPEND kept "${entry}")
        endif()
    endforeach()
    list(REMOVE_ITEM wanted ${sources} "")
    if(wanted)
        message(FATAL_ERROR "cu2cl_port: ${wanted} is not a source of ${target}")
    elseif(NOT sources)
        message(FATAL_ERROR "cu2cl_port: ${target} has no .cu source")
    endif()
    set_property(TARGET ${target} PROPERTY SOURCES ${kept})

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cu2cl-port/${target}")
    _cu2cl_common_folder("${sources}" root)
    set(options --quiet --no-cmake -o "${folder}" --root "${root}")
    set(host_extension cpp)
    set(library cu2cl::cudart)
    if(arg_KERNELS)
        list(JOIN arg_KERNELS "," kernels)
        list(APPEND options --only "${kernels}")
        set(host_extension cu)
        set(library cu2cl::interop)
    else()
        _cu2cl_replace_cuda_libraries(${target})
    endif()
    list(REMOVE_ITEM arg_TARGETS portable)
    foreach(form IN LISTS arg_TARGETS)
        list(APPEND options --target ${form})
    endforeach()

    # One run for all files, since a kernel's name need be in only one of them.
    set(outputs "")
    set(modules "")
    _cu2cl_parse_flags(${target} flags)
    foreach(source IN LISTS sources)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${root}" OUTPUT_VARIABLE stem)
        cmake_path(REMOVE_EXTENSION stem LAST_ONLY)
        cmake_path(GET source PARENT_PATH source_folder)
        string(REGEX REPLACE "[^A-Za-z0-9]" "_" module "${stem}")
        if(module IN_LIST modules)
            message(FATAL_ERROR "cu2cl_port: two sources of ${target} would both become the module ${module}")
        endif()
        list(APPEND modules ${module})
        set(forms "${folder}/${stem}.cl")
        foreach(form IN LISTS arg_TARGETS)
            list(APPEND forms "${folder}/${stem}.${form}.cl")
        endforeach()
        set(host "${folder}/${stem}.${host_extension}")
        list(APPEND outputs "${host}")
        _cu2cl_source_flags("${source}" source_flags)
        list(APPEND flags ${source_flags})

        get_property(includes SOURCE "${source}" PROPERTY INCLUDE_DIRECTORIES)
        get_property(definitions SOURCE "${source}" PROPERTY COMPILE_DEFINITIONS)
        set_property(SOURCE "${host}" PROPERTY INCLUDE_DIRECTORIES "${folder}" "${source_folder}" ${includes})
        set_property(SOURCE "${host}" PROPERTY COMPILE_DEFINITIONS ${definitions})
        if(NOT arg_KERNELS)
            # nvcc allows narrowing in braces, as in dim3{n, n}.
            set_property(SOURCE "${host}" PROPERTY COMPILE_OPTIONS -Wno-narrowing)
        endif()
        target_sources(${target} PRIVATE "${host}")
        # The .cl files are no declared outputs: a source may have none, and `clean` must not delete an edited one.
        _cu2cl_add_embedding(${target} ${module} "${forms}" "${host}")
    endforeach()
    add_custom_command(
        OUTPUT ${outputs}
        COMMAND cu2cl::cli ${sources} ${options} --depfile "${folder}/translate.d" ${flags}
        # A host file may be unchanged while a converted header is not, and the build tool knows nothing of those.
        COMMAND "${CMAKE_COMMAND}" -E touch_nocreate ${outputs}
        DEPENDS ${sources} cu2cl::cli $<TARGET_NAME_IF_EXISTS:cu2cl-translate>
        DEPFILE "${folder}/translate.d"
        COMMENT "Translating ${target} to OpenCL"
        COMMAND_EXPAND_LISTS VERBATIM)

    # As a property, which suits a target that uses either signature of target_link_libraries().
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${library}>")
endfunction()

cmake_policy(POP)
