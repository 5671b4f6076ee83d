# The functions that find_package(cu2cl) defines.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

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
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cu2clEmbed.cmake")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/cu2cl-embedded/${target}/${arg_MODULE}.cpp")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -P "${script}" "${output}" "${arg_MODULE}" ${sources}
        DEPENDS "${script}" ${sources} ${manifests}
        COMMENT "Embedding the kernels of ${arg_MODULE}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()

cmake_policy(POP)
