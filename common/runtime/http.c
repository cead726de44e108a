#include "runtime/http.h"

#include "base/assert.h"
#include "base/map.h"
#include "base/memory.h"
#include "runtime/loop.h"

#include <curl/curl.h>
#include <stdlib.h>

typedef struct {
    rw_post id;
    uint64_t url_hash;
    CURL *easy;
    struct curl_slist *headers;
    size_t response_bytes;
    void (*done)(void *user, unsigned status, const char *failure);
    void *user;
    char failure[CURL_ERROR_SIZE];
} transfer;

struct rw_http {
    uv_loop_t *loop;
    rw_http_def def;
    CURLM *multi;
    uv_timer_t *timer;
    rw_map transfers; /* by id */
    rw_map polls;     /* by descriptor + 1 */
    rw_post last_id;
};

static void end_transfer(rw_http *http, transfer *ended) {
    rw_map_remove(&http->transfers, ended->id);
    curl_multi_remove_handle(http->multi, ended->easy);
    curl_easy_cleanup(ended->easy);
    curl_slist_free_all(ended->headers);
    free(ended);
}

static void report(rw_http *http, CURL *easy, CURLcode result) {
    char *private = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &private);
    transfer ended = *(transfer *)private;
    /* A receiver that has sent its status has decided, whatever becomes of the body. */
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    end_transfer(http, (transfer *)private);
    http->def.wake(http->def.user);
    if (status >= 200)
        ended.done(ended.user, (unsigned)status, "");
    else
        ended.done(ended.user, 0, *ended.failure ? ended.failure : curl_easy_strerror(result));
}

static void advance(rw_http *http, curl_socket_t socket, int events) {
    int count = 0;
    curl_multi_socket_action(http->multi, socket, events, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(http->multi, &count));)
        if (message->msg == CURLMSG_DONE)
            report(http, message->easy_handle, message->data.result);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    uv_os_fd_t socket = -1;
    uv_fileno((uv_handle_t *)poll, &socket);
    advance(poll->data, socket,
            (status < 0 ? CURL_CSELECT_ERR : 0) | (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void unwatch(rw_http *http, curl_socket_t socket) {
    uv_poll_t *poll = rw_map_remove(&http->polls, (uint64_t)socket + 1);
    rw_poll_destroy(&poll);
}

static int on_socket(CURL *easy, curl_socket_t socket, int wanted, void *user, void *assigned) {
    rw_http *http = user;
    if (wanted == CURL_POLL_REMOVE) {
        unwatch(http, socket);
        return 0;
    }
    uv_poll_t *poll = rw_map_get(&http->polls, (uint64_t)socket + 1);
    if (!poll) {
        poll = rw_poll_create(http->loop, socket, http);
        rw_map_put(&http->polls, (uint64_t)socket + 1, poll);
    }
    uv_poll_start(poll,
                  (wanted & CURL_POLL_IN ? UV_READABLE : 0) |
                      (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static void on_timeout(uv_timer_t *timer) {
    advance(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

/* libuv runs a timer of 0 ms that is set from its own callback before anything else. */
static int on_timer_wanted(CURLM *multi, long timeout_ms, void *user) {
    rw_http *http = user;
    if (timeout_ms < 0)
        uv_timer_stop(http->timer);
    else
        uv_timer_start(http->timer, on_timeout, (uint64_t)RW_MAX(timeout_ms, 1), 0);
    return 0;
}

static size_t on_response(char *data, size_t size, size_t count, void *user) {
    transfer *self = user;
    self->response_bytes += count;
    return self->response_bytes > RW_HTTP_RESPONSE_BYTES_MAX ? 0 : count;
}

rw_http *rw_http_create(uv_loop_t *loop, const rw_http_def *def) {
    RW_ASSERT(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    rw_http *http = RW_NEW(rw_http);
    *http = (rw_http){loop, *def, curl_multi_init(), rw_timer_create(loop, http)};
    RW_ASSERT(http->multi != NULL);
    curl_multi_setopt(http->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(http->multi, CURLMOPT_SOCKETDATA, http);
    curl_multi_setopt(http->multi, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(http->multi, CURLMOPT_TIMERDATA, http);
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, (long)RW_HTTP_POSTS_MAX);
    return http;
}

void rw_http_destroy(rw_http **destroyed) {
    rw_http *http = *destroyed;
    if (!http)
        return;
    for (transfer *left; (left = rw_map_next(&http->transfers, &(size_t){0}));)
        end_transfer(http, left);
    curl_multi_cleanup(http->multi);
    size_t cursor = 0;
    for (uv_poll_t *poll; (poll = rw_map_next(&http->polls, &cursor));)
        rw_poll_destroy(&poll);
    rw_timer_destroy(&http->timer);
    rw_map_free(&http->polls);
    rw_map_free(&http->transfers);
    free(http);
    *destroyed = NULL;
}

bool rw_http_has_room(const rw_http *http, const char *url) {
    uint64_t url_hash = rw_bytes_hash(rw_bytes_of_text(url));
    size_t same_url = 0;
    size_t cursor = 0;
    for (const transfer *other; (other = rw_map_next(&http->transfers, &cursor));)
        same_url += other->url_hash == url_hash;
    return http->transfers.count < RW_HTTP_POSTS_MAX && same_url < RW_HTTP_POSTS_A_URL_MAX;
}

static void configure(const rw_http *http, transfer *self, const rw_post_def *def) {
    CURL *easy = self->easy;
    curl_easy_setopt(easy, CURLOPT_URL, def->url);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "Roomwire/" RW_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, self->headers);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, (long)def->json.length);
    curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS,
                     def->json.length ? (const char *)def->json.data : "");
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)http->def.timeout_ms);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Without this, ending a post waits for the thread that is looking up its host. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_response);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, self);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_response);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, self);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, self->failure);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, self);
}

rw_post rw_http_post(rw_http *http, const rw_post_def *def, const char *const *headers) {
    uint64_t url_hash = rw_bytes_hash(rw_bytes_of_text(def->url));
    transfer *self = RW_NEW(transfer);
    *self = (transfer){++http->last_id, url_hash, curl_easy_init(), .done = def->done,
                       .user = def->user};
    RW_ASSERT(self->easy != NULL);
    self->headers = curl_slist_append(NULL, "Content-Type: application/json");
    for (; *headers; headers++)
        self->headers = curl_slist_append(self->headers, *headers);
    configure(http, self, def);
    rw_map_put(&http->transfers, self->id, self);
    RW_ASSERT(curl_multi_add_handle(http->multi, self->easy) == CURLM_OK);
    return self->id;
}

void rw_http_cancel(rw_http *http, rw_post post) {
    transfer *found = rw_map_get(&http->transfers, post);
    if (found)
        end_transfer(http, found);
}
