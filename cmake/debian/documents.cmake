# CPack runs this on the staged files. It puts the documents into the shape that Debian's policy asks for.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(doc "${share}/doc/cu2cl")

# These libraries are headers, so they are compiled into the binaries, and their licences must come along.
file(READ "${doc}/LICENSE" copyright)
foreach(package libcli11-dev libfmt-dev nlohmann-json3-dev libvkfft-dev libxxhash-dev)
    if(EXISTS "/usr/share/doc/${package}/copyright")
        file(MAKE_DIRECTORY "${doc}/third-party")
        file(COPY_FILE "/usr/share/doc/${package}/copyright" "${doc}/third-party/${package}")
    endif()
endforeach()
file(WRITE "${doc}/copyright" "${copyright}\nThe notices of the libraries that are compiled in are in third-party/.\n")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${doc}/changelog" "cu2cl (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Version ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")

file(GLOB pages "${share}/man/man1/*.1")
execute_process(COMMAND gzip -9n "${doc}/changelog" ${pages} COMMAND_ERROR_IS_FATAL ANY)

file(MAKE_DIRECTORY "${share}/lintian/overrides")
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${share}/lintian/overrides/cu2cl")
