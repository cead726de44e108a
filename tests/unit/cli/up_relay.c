#include "support/test.h"
#include "up/relay.h"

#include <stdio.h>
#include <unistd.h>

TEST(up_holds_16_mib_of_lines_for_a_slow_reader) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    rw_relay relay = {0};
    rw_source child = {ends[0], "child"};
    char line[4097];
    snprintf(line, sizeof line, "{%4093s}\n", "");
    for (int i = 0; i <= 4096; i++) {
        ck_assert(write(ends[1], line, 4096) == 4096 && rw_relay_read(&relay, &child));
        ck_assert_uint_eq(relay.dropped_lines, i == 4096);
    }
    ck_assert_uint_eq(relay.backlog.length, 16 << 20);
    close(ends[1]);
    rw_relay_finish(&relay, &child);
    rw_buffer_free(&relay.backlog);
}
