# The C client library. See docs/client-c.md.
pkg_check_modules(openssl REQUIRED IMPORTED_TARGET openssl)
set(client ${PROJECT_SOURCE_DIR}/clients/c)

# With its insides in reach, for the tests and the bots.
file(GLOB client_core CONFIGURE_DEPENDS ${client}/*/*.c)
add_library(rw-client STATIC ${client_core})
target_link_libraries(rw-client PUBLIC rw-replica rw-terrain PkgConfig::openssl)
target_include_directories(rw-client PUBLIC ${client} ${client}/include)

# What games link. It has its own position-independent copy of the little that it needs of common/.
file(GLOB_RECURSE client_sources CONFIGURE_DEPENDS ${client}/*.c common/replica/*.c common/value/*.c)
foreach(name base/arena base/bytes base/map base/memory base/text base/vec
             terrain/chunk terrain/deflate wire/wire)
  list(APPEND client_sources common/${name}.c)
endforeach()
foreach(name client schema value)
  list(APPEND client_sources ${generated}/roomwire/client/v1/${name}.pb-c.c)
endforeach()
set(client_needs PkgConfig::libprotobuf-c PkgConfig::libutf8proc PkgConfig::openssl PkgConfig::zlib m)
add_library(client-objects OBJECT ${client_sources})
add_dependencies(client-objects rw-wire)
target_include_directories(client-objects PRIVATE ${client} ${client}/include)
target_compile_definitions(client-objects PRIVATE XXH_INLINE_ALL)
target_compile_options(client-objects PRIVATE -fno-semantic-interposition -ffunction-sections)
target_link_libraries(client-objects PRIVATE ${client_needs})
set_target_properties(client-objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

# It is never unloaded, since a name lookup's thread may outlive its client.
add_library(client-shared SHARED $<TARGET_OBJECTS:client-objects>)
target_link_libraries(client-shared PRIVATE ${client_needs})
target_link_options(client-shared PRIVATE
  LINKER:--version-script=${client}/exports.map,--gc-sections,-z,nodelete,-z,defs)
set_target_properties(client-shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS ${client}/exports.map)

# One object whose other symbols are local, so that none can collide with a game's.
add_custom_command(
  OUTPUT roomwire.o
  COMMAND ${CMAKE_LINKER} -r -o roomwire.o $<TARGET_OBJECTS:client-objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=roomwire_* roomwire.o
  DEPENDS client-objects $<TARGET_OBJECTS:client-objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(client-static STATIC ${PROJECT_BINARY_DIR}/roomwire.o)
set_target_properties(client-shared client-static PROPERTIES OUTPUT_NAME roomwire LINKER_LANGUAGE C)

function(rw_pkg_config pc_name pc_scope pc_libs)
  configure_file(${client}/roomwire.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION lib/pkgconfig)
endfunction()
rw_pkg_config(roomwire .private [[-L${libdir} -lroomwire]])
rw_pkg_config(roomwire-static "" [[-L${libdir} -l:libroomwire.a -lm -pthread]])
install(TARGETS client-shared client-static DESTINATION lib)
install(FILES ${client}/include/roomwire.h DESTINATION include)

# `make build` names only the programs.
add_dependencies(roomwire client-shared client-static)
target_link_libraries(rw-cli PUBLIC rw-client)
