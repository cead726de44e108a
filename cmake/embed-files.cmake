# Turns the files that `roomwire new` writes into the table of clients/cli/new/files.h, in TO.
# Those of TEMPLATE keep their paths, and those of EDITOR go under editor/.
set(source "#include \"new/files.h\"\nconst rw_new_file rw_new_files[] = {\n")

macro(embed folder prefix)
  file(GLOB_RECURSE paths RELATIVE ${folder} ${folder}/*.json ${folder}/*.lua ${folder}/*.yaml)
  foreach(path ${paths})
    file(READ ${folder}/${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND source "{\"${prefix}${path}\", \"${escaped}\"},\n")
  endforeach()
endmacro()

embed(${TEMPLATE} "")
embed(${EDITOR} editor/)
file(WRITE ${TO} "${source}{0}};\n")
