cmake_minimum_required(VERSION 3.22)
project(roomwire VERSION 0.1.0 LANGUAGES C)

option(RW_TESTS "Build the unit tests and the benchmarks" OFF)
option(RW_SANITIZE "Build with ASan and UBSan" OFF)
option(RW_FUZZ "Build the fuzz targets, with clang, ASan and UBSan" OFF)
set(RW_FUZZ_LEVEL 1 CACHE STRING "Their -O. At 0 they build in half the time, and run slower")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Without fused multiply-adds, rooms and terrain compute the same bits on every machine.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wconversion -Wformat=2
  -Wstrict-prototypes -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers
  -Werror)
add_compile_definitions(_GNU_SOURCE RW_VERSION="${PROJECT_VERSION}")
add_link_options(-Wl,--as-needed)
if(RW_SANITIZE OR RW_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(RW_SANITIZE)
  add_compile_options(-g1) # enough for a report's lines, and quicker to build
endif()
if(RW_FUZZ)
  add_compile_options(-O${RW_FUZZ_LEVEL} -gline-tables-only -fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
foreach(package hiredis jansson libcrypto libcurl libjwt libpng libprotobuf-c libsodium
                libutf8proc libuv libwebsockets libxxhash libzmq lua5.4 yaml-0.1 zlib)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
# zmq.h needs none of the headers that libzmq lists. CMake reads an -isystem among them one way at
# first and another from its cache, so a second build would compile half the tree again.
set_target_properties(PkgConfig::libzmq PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${libzmq_INCLUDEDIR}" INTERFACE_COMPILE_OPTIONS "")

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
include_directories(common)
include_directories(SYSTEM ${generated})
include(cmake/protobuf.cmake)

file(GLOB store_scripts CONFIGURE_DEPENDS common/store/scripts/*.lua)
add_custom_command(
  OUTPUT ${generated}/store/scripts.c ${generated}/store/scripts.h
  COMMAND ${CMAKE_COMMAND} -DFROM=${PROJECT_SOURCE_DIR}/common/store/scripts
          -DTO=${generated}/store/scripts -P ${PROJECT_SOURCE_DIR}/cmake/embed-scripts.cmake
  DEPENDS ${store_scripts} cmake/embed-scripts.cmake)

# A static library rw-NAME of all the C in a folder, except for a main.c.
function(rw_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main.c$")
  add_library(rw-${name} STATIC ${sources})
  target_link_libraries(rw-${name} PUBLIC ${ARGN})
endfunction()

# The library rw-NAME, which tests link too, and a program made of it and the folder's main.c.
function(rw_program program name folder)
  rw_library(${name} ${folder} ${ARGN})
  target_include_directories(rw-${name} PUBLIC ${folder})
  add_executable(${program} ${folder}/main.c)
  target_link_libraries(${program} rw-${name})
  install(TARGETS ${program})
endfunction()

function(rw_service name)
  rw_program(roomwire-${name} ${name} services/${name} rw-runtime ${ARGN})
endfunction()

rw_library(base common/base m PkgConfig::libutf8proc PkgConfig::libxxhash)
# Each program knows the settings of all, so that it can tell another's variable from a mistake.
file(GLOB_RECURSE with_settings CONFIGURE_DEPENDS
  services/*.c common/runtime/*.c clients/cli/up*.c clients/cli/up/*.c)
add_custom_command(
  OUTPUT ${generated}/variable_names.h
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${with_settings}" -DTO=${generated}/variable_names.new
          -P ${PROJECT_SOURCE_DIR}/cmake/list-variables.cmake
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${generated}/variable_names.new
          ${generated}/variable_names.h
  DEPENDS ${with_settings} cmake/list-variables.cmake VERBATIM)
target_sources(rw-base PRIVATE ${generated}/variable_names.h)
rw_library(wire common/wire rw-base PkgConfig::libprotobuf-c)
target_sources(rw-wire PRIVATE ${proto_sources})
rw_library(value common/value rw-wire PkgConfig::zlib)
rw_library(call common/call rw-wire)
rw_library(store common/store rw-call)
target_sources(rw-store PRIVATE ${generated}/store/scripts.c)
rw_library(runtime common/runtime rw-store PkgConfig::hiredis PkgConfig::libcurl PkgConfig::libsodium
  PkgConfig::libuv PkgConfig::libzmq)
rw_library(yaml common/yaml rw-value PkgConfig::yaml-0.1)
rw_library(terrain common/terrain rw-yaml)
rw_library(graph common/graph rw-yaml PkgConfig::jansson)
rw_library(lua common/lua rw-yaml PkgConfig::lua5.4)
rw_library(pack common/pack rw-graph rw-lua rw-store rw-terrain PkgConfig::jansson
           PkgConfig::libsodium PkgConfig::zlib)
rw_library(replica common/replica rw-value)
rw_library(ops common/ops rw-base PkgConfig::jansson)

rw_service(room rw-pack PkgConfig::jansson)
rw_service(timer)
rw_service(spawn-pool)
rw_service(terrain-gen rw-terrain)
rw_service(event-router rw-pack)
rw_service(gateway rw-ops rw-pack PkgConfig::jansson PkgConfig::libcrypto PkgConfig::libjwt
           PkgConfig::libwebsockets)
rw_program(roomwire cli clients/cli rw-ops rw-pack rw-replica rw-runtime PkgConfig::jansson
  PkgConfig::libcurl PkgConfig::libpng PkgConfig::libwebsockets)

set(template ${PROJECT_SOURCE_DIR}/clients/cli/new/template)
file(GLOB_RECURSE new_files CONFIGURE_DEPENDS ${template}/* editor/*)
add_custom_command(
  OUTPUT ${generated}/new_files.c
  COMMAND ${CMAKE_COMMAND} -DTEMPLATE=${template} -DEDITOR=${PROJECT_SOURCE_DIR}/editor
          -DTO=${generated}/new_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed-files.cmake
  DEPENDS ${new_files} cmake/embed-files.cmake)
target_sources(rw-cli PRIVATE ${generated}/new_files.c)

include(cmake/client.cmake)
include(cmake/python.cmake)
include(cmake/console.cmake)

install(DIRECTORY editor examples DESTINATION share/roomwire)
include(cmake/package.cmake)

if(RW_TESTS)
  add_subdirectory(tests)
endif()
