/* malloc keeps the pages of the busiest moment for ever, unless it is told to give them back. */
#pragma once

/* Gives back the free pages if they are most of the heap, so a steady load never pays for taking
 * them again. */
void rw_heap_trim(void);
