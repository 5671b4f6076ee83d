add_library(cu2cl_rand SHARED api.cpp xorwow.cpp)
cu2cl_include_text(cu2cl_rand generate.cl)
target_link_libraries(cu2cl_rand PUBLIC cu2cl::runtime PRIVATE $<BUILD_INTERFACE:cu2cl_runtime_internal>)
cu2cl_export(cu2cl_rand rand)
