# Each bench/NAME.c is a program bench-NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench-${name} ${source})
endforeach()
target_link_libraries(bench-deadlines rw-timer ev)
target_link_libraries(bench-spawn rw-room)
target_link_libraries(bench-noise rw-terrain ${CMAKE_DL_LIBS})
