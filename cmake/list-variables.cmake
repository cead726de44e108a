# Writes to TO the variable of every flag in the option tables of SOURCES, for base/variables.c.
cmake_minimum_required(VERSION 3.22)

foreach(source IN LISTS SOURCES)
  file(READ ${source} text)
  string(REGEX MATCHALL "\"[a-z0-9-]+\",[ \n]*(\\.kind = )?RW_OPTION_" rows "${text}")
  list(APPEND names ${rows})
endforeach()
list(TRANSFORM names REPLACE "^(\"[^\"]+\",).*" "\\1")
list(TRANSFORM names REPLACE "-" "_")
list(TRANSFORM names TOUPPER)
list(REMOVE_DUPLICATES names)
list(JOIN names "\n" lines)
file(WRITE ${TO} "${lines}\n")
