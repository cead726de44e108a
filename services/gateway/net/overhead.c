#include "net/overhead.h"

#include "base/assert.h"

#include <linux/tcp.h> /* the C library's tcp_info is older, and libuv includes that one */
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

enum {
    BURST_BYTES = 256 << 10,
    BYTES_PER_SECOND = 16 << 10,
};

/* How much has been read from the socket. What arrives between the two calls makes it too low,
 * never too high. */
static int64_t bytes_taken(int descriptor) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    int unread = 0;
    if (getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) != 0 ||
        ioctl(descriptor, FIONREAD, &unread) != 0)
        return 0;
    return (int64_t)info.tcpi_bytes_received - unread;
}

rw_overhead rw_overhead_start(int descriptor, uint64_t now_ms) {
    return (rw_overhead){.explained_bytes = bytes_taken(descriptor), .read_ms = now_ms};
}

void rw_overhead_note_message(rw_overhead *meter, size_t length) {
    /* With the header and the mask that it has as one frame. */
    size_t length_bytes = length > UINT16_MAX ? 8 : 2;
    meter->explained_bytes += (int64_t)(length + 6 + (length > 125 ? length_bytes : 0));
}

bool rw_overhead_read(rw_overhead *meter, int descriptor, size_t partial_bytes, uint64_t now_ms) {
    int64_t extra = bytes_taken(descriptor) - meter->explained_bytes - (int64_t)partial_bytes;
    int64_t earned = (int64_t)(now_ms - meter->read_ms) * BYTES_PER_SECOND / 1000;
    extra = RW_MAX(extra, 0);
    meter->explained_bytes += extra;
    meter->owed_bytes = RW_MAX(meter->owed_bytes + extra - earned, 0);
    meter->read_ms = now_ms;
    return meter->owed_bytes <= BURST_BYTES;
}
