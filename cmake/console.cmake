# What the gateway serves to browsers, gathered in share/roomwire/web, where it looks for it.
set(web ${PROJECT_BINARY_DIR}/share/roomwire/web)
find_path(RW_THREE_JS build/three.module.js PATHS /usr/share/javascript/three REQUIRED
  DOC "The folder of three.js r111")
find_path(RW_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "The folder of Chart.js 3.9")

# It runs in every build, since only a look at the folders shows that a file has gone.
add_custom_target(web
  COMMAND ${CMAKE_COMMAND} -DWEB=${PROJECT_SOURCE_DIR}/clients/web -DTHREE=${RW_THREE_JS}
          -DCHART=${RW_CHART_JS} -DTO=${web} -P ${PROJECT_SOURCE_DIR}/cmake/gather-web.cmake
  COMMENT "Gathering the console")
add_dependencies(roomwire-gateway web)
install(DIRECTORY ${web} DESTINATION share/roomwire)
