# Makes TO hold WEB's console/ and sdk/, and what they use of THREE and CHART, as plain files.
cmake_minimum_required(VERSION 3.22)
file(GLOB_RECURSE stale RELATIVE ${TO} ${TO}/*)

macro(gather from to)
  file(GLOB_RECURSE names RELATIVE ${from} ${ARGN})
  list(FILTER names EXCLUDE REGEX "(^|/)[.#]|~$")
  foreach(name IN LISTS names)
    get_filename_component(folder ${TO}/${to}${name} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(COPY_FILE ${from}/${name} ${TO}/${to}${name} ONLY_IF_DIFFERENT)
    list(REMOVE_ITEM stale ${to}${name})
  endforeach()
endmacro()

gather(${WEB} "" ${WEB}/console/* ${WEB}/sdk/*)
gather(${THREE} vendor/three/ ${THREE}/build/three.module.js ${THREE}/examples/jsm/*.js)
gather(${CHART} vendor/chart.js/ ${CHART}/chart.min.js)
# Their licences ask that the notices go with every copy.
gather(/usr/share/doc/libjs-three vendor/three/ /usr/share/doc/libjs-three/copyright)
gather(/usr/share/doc/libjs-chart.js vendor/chart.js/ /usr/share/doc/libjs-chart.js/copyright)

foreach(name IN LISTS stale)
  file(REMOVE ${TO}/${name})
endforeach()
