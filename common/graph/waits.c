#include "graph/waits.h"

static bool before(const rw_wait *a, const rw_wait *b) {
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : a->serial < b->serial;
}

static void put(rw_wait **heap, size_t place, rw_wait *wait) {
    heap[place] = wait;
    wait->place = place;
}

/* Moves the gap at `place` up or down to where the wait belongs, and fills it. */
static void sift(rw_waits *waits, size_t place, rw_wait *wait) {
    rw_wait **heap = waits->heap.items;
    for (; place && before(wait, heap[(place - 1) / 2]); place = (place - 1) / 2)
        put(heap, place, heap[(place - 1) / 2]);
    for (size_t child; (child = 2 * place + 1) < waits->heap.count; place = child) {
        if (child + 1 < waits->heap.count && before(heap[child + 1], heap[child]))
            child++;
        if (!before(heap[child], wait))
            break;
        put(heap, place, heap[child]);
    }
    put(heap, place, wait);
}

void rw_waits_add(rw_waits *waits, rw_wait **list, const rw_wait *wait, rw_arena *arena) {
    rw_wait *added = waits->spare ? waits->spare : RW_ARENA_NEW(arena, rw_wait, 1);
    waits->spare = added->next;
    *added = *wait;
    added->next = *list;
    added->link = list;
    if (*list)
        (*list)->link = &added->next;
    *list = added;
    RW_PUSH(waits->heap, added);
    sift(waits, waits->heap.count - 1, added);
}

void rw_waits_remove(rw_waits *waits, rw_wait *wait) {
    *wait->link = wait->next;
    if (wait->next)
        wait->next->link = wait->link;
    rw_wait *last = RW_POP(waits->heap);
    if (last != wait)
        sift(waits, wait->place, last);
    wait->next = waits->spare;
    waits->spare = wait;
}

void rw_waits_clear(rw_waits *waits) {
    waits->heap.count = 0;
    waits->spare = NULL;
}
