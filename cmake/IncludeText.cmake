# Lets `target` include the file FOLDER/NAME as a string literal, from "NAME.inc".
function(cu2cl_include_text target file)
    file(READ "${file}" text)
    cmake_path(GET file FILENAME name)
    file(CONFIGURE OUTPUT "${name}.inc" CONTENT "R\"text(@text@)text\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
