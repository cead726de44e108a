pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

rw_library(test-support unit/support rw-store PkgConfig::check)
target_include_directories(rw-test-support PUBLIC unit)
target_compile_definitions(rw-test-support PUBLIC RW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each folder unit/NAME is a program unit-NAME, which tests the library rw-NAME.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
list(REMOVE_ITEM areas support)
foreach(area ${areas})
  file(GLOB sources CONFIGURE_DEPENDS unit/${area}/*.c)
  add_executable(unit-${area} ${sources} unit/support/main.c)
  target_link_libraries(unit-${area} rw-${area} rw-test-support)
endforeach()
target_sources(unit-room PRIVATE unit/pack/fixture.c)
target_link_libraries(unit-room rw-replica rw-event-router)
target_sources(unit-client PRIVATE unit/replica/frames.c)
target_link_libraries(unit-client PkgConfig::jansson)
# For unit/room/allocations.c.
target_link_options(unit-room PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray)

# Programs that use the C library as a game would: for the integration tests, and for `make fixtures`.
add_executable(test-c-client integration/c_client.c)
add_executable(compat-player EXCLUDE_FROM_ALL compat/players/player.c)
foreach(program test-c-client compat-player)
  target_include_directories(${program} PRIVATE ${client}/include)
  target_link_libraries(${program} client-shared)
endforeach()

include(bench/bench.cmake)
include(fuzz/fuzz.cmake)
include(sim/sim.cmake)
