#!lua flags=no-writes
-- () -> {the layout's version, UTC ms}
return { LAYOUT_VERSION, now_ms() }
