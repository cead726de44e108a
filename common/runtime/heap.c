#include "runtime/heap.h"

#include <malloc.h>

void rw_heap_trim(void) {
    struct mallinfo2 heap = mallinfo2();
    if (heap.fordblks > heap.uordblks)
        malloc_trim(0);
}
