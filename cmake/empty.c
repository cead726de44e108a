typedef int rw_empty;
