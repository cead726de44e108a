# Each bench/NAME.c is a program bench-NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench-${name} ${source})
  target_link_libraries(bench-${name} rw-timer ev)
endforeach()
