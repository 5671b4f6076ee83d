# A user's project, which finds cu2cl or fetches it.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX)

if(URL)
    include(FetchContent)
    FetchContent_Declare(cu2cl GIT_REPOSITORY "${URL}" GIT_TAG main
        # Laid out as in the checkout, for ccache's sake.
        SOURCE_DIR "${FETCHED}" BINARY_DIR "${FETCHED_BUILD}" PATCH_COMMAND mkdir -p "${FETCHED_BUILD}"
        OVERRIDE_FIND_PACKAGE)
endif()
find_package(cu2cl 0.1 REQUIRED)

add_executable(app app.cu has_device.c)
cu2cl_port(app TARGETS intel-fpga hexagon)
