add_library(cu2cl_board STATIC
    channels.cpp fuse.cpp kernel_text.cpp link.cpp records.cpp source.cpp specialise.cpp stream_mark.cpp tokens.cpp)
set_target_properties(cu2cl_board PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(cu2cl_board PUBLIC cu2cl_format PRIVATE fmt::fmt-header-only)
