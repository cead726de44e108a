/* The team's backend: it sends commands to rooms until they are answered, and some of them again.
 */
#pragma once

void backend_start(void);
/* It finishes the command that it has begun, and begins no more. */
void backend_calm(void);
/* NULL once it has finished. */
const char *backend_awaited(void);
