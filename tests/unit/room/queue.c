#include "links/queue.h"
#include "support/test.h"

TEST(gaps_from_one_gateway_do_not_pile_up) {
    rw_queue queue = {0};
    for (rw_peer n = 0; n < 100; n++)
        rw_queue_push(&queue, (rw_arrival){RW_ARRIVAL_GATEWAY_GAP, 1 + n % 2});
    ck_assert_uint_eq(queue.arrivals.count, 2);
    rw_queue_free(&queue);
}
