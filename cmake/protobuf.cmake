# Generates C from proto/. The C names are shortened (RwBus__Envelope) by an option that is added
# to copies of the files, so that clients can compile the originals with no protobuf-c installed.
find_program(PROTOC protoc REQUIRED)
file(GLOB_RECURSE proto_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/proto proto/*.proto)
set(proto_copies ${PROJECT_BINARY_DIR}/proto)

foreach(proto ${proto_files})
  string(REGEX MATCH "^roomwire/(.)([a-z]*)/" _ ${proto})
  string(TOUPPER ${CMAKE_MATCH_1} initial)
  set(c_package Rw${initial}${CMAKE_MATCH_2})
  file(READ proto/${proto} text)
  file(CONFIGURE OUTPUT ${proto_copies}/${proto} @ONLY CONTENT "@text@
import \"protobuf-c/protobuf-c.proto\";
option (pb_c_file).c_package = \"@c_package@\";
option (pb_c_file).const_strings = true;
option (pb_c_file).gen_pack_helpers = false;
")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS proto/${proto})
  string(REPLACE .proto .pb-c stem ${generated}/${proto})
  list(APPEND proto_sources ${stem}.c ${stem}.h)
  list(APPEND proto_inputs ${proto_copies}/${proto})
endforeach()

pkg_get_variable(protobuf_c_include libprotobuf-c includedir)
add_custom_command(
  OUTPUT ${proto_sources}
  COMMAND ${PROTOC} -I ${proto_copies} -I ${protobuf_c_include} --c_out ${generated} ${proto_files}
  DEPENDS ${proto_inputs})
