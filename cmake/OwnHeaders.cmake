# Tells the translator and cu2cl-nvcc where a port's headers are, in an installation and in this build.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set_property(SOURCE "${PROJECT_SOURCE_DIR}/translator/driver/installation.cpp"
    TARGET_DIRECTORY cu2cl_translator_base PROPERTY COMPILE_DEFINITIONS
    CU2CL_HEADERS_FROM_PROGRAMS="${to_headers}" CU2CL_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}"
    CU2CL_HEADERS_OF_BUILD="${PROJECT_SOURCE_DIR}/runtime/include:${PROJECT_SOURCE_DIR}/interop/include")
