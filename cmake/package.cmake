# The manual page, the completion, the licence, and the Debian package. See docs/install.md.
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

install(FILES LICENSE DESTINATION share/doc/roomwire RENAME copyright)
install(FILES LICENSE DESTINATION share/roomwire/python)
install(FILES LICENSE DESTINATION share/roomwire/web/sdk)
install(FILES README.md DESTINATION share/doc/roomwire)
install(DIRECTORY docs DESTINATION share/doc/roomwire)
install(FILES ${packaging}/completion.bash DESTINATION share/bash-completion/completions
  RENAME roomwire)
install(CODE "
  execute_process(
    COMMAND \"${packaging}/install-manual.sh\" \"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"
            \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/man/man1\"
    COMMAND_ERROR_IS_FATAL ANY)")

# What is needed at run time, although no program links it.
file(STRINGS tools/packages.txt unlinked REGEX "^(plugins|redis|trust) ")
list(TRANSFORM unlinked REPLACE "^[a-z]+ +" "")
string(REGEX REPLACE "[; ]+" ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${unlinked}")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Roomwire contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "authoritative backend for real-time multiplayer games")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Runs the rooms of games that are described in YAML and Lua. This package has
the six services, the roomwire command, the browser console, the example games
and the client libraries for C, JavaScript and Python.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# The last five are for building against the C library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "bash-completion, pkgconf, libprotobuf-c-dev, libssl-dev, libutf8proc-dev, zlib1g-dev")
# Whatever the builder's umask is.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
