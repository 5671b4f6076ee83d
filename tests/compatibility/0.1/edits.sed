# A user's edits of the kernels, the host code and the build.
s/"printed", \*launches/"edited", *launches + 1/
s/^    return cu2clGetLastError();/    expect("edited host", EDITED_BUILD);\n&/
s/^find_package(cu2cl REQUIRED)/find_package(cu2cl 0.1 REQUIRED)\nadd_compile_definitions(EDITED_BUILD=true)/
