# Each fuzz/NAME.c is a program fuzz-NAME. They link only with RW_FUZZ; other builds list them so
# that clang-tidy knows their flags.
file(GLOB fuzz_support CONFIGURE_DEPENDS fuzz/support/*.c)
add_library(rw-fuzz STATIC EXCLUDE_FROM_ALL ${fuzz_support} unit/support/port.c)
target_include_directories(rw-fuzz PUBLIC fuzz unit)
target_compile_definitions(rw-fuzz PUBLIC RW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(rw-fuzz PUBLIC rw-room rw-timer rw-spawn-pool rw-terrain-gen rw-event-router
  rw-gateway rw-replica)
# For support/store.c.
target_link_options(rw-fuzz PUBLIC
  LINKER:--wrap=rw_pack_load,--wrap=rw_pack_load_to_serve,--wrap=rw_pack_destroy)
if(RW_FUZZ)
  # Only the product's branches count as progress.
  target_compile_options(rw-fuzz PUBLIC -fno-sanitize=fuzzer-no-link)
endif()

add_custom_target(fuzzers)
# tests/integration/test_replay.py replays with it what gcc's build recorded.
add_dependencies(fuzzers roomwire-room)
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${fuzz_targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(fuzz-${name} rw-fuzz)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
