/* Stands in for common/runtime/http.c, under the real courier. The game is the receiver. */
#include "engine/network.h"
#include "runtime/http.h"

#define RECEIVER_US_MAX (50 * RW_MS)

typedef struct {
    rw_http *http;
    rw_post_def def;
    int64_t deadline_us;
    unsigned status;
    bool over;
} post_state;

struct rw_http {
    rw_http_def def;
    sim_node *node;
    RW_VEC(post_state *) posts; /* a post's number is its place, from 1 */
    size_t in_flight;
};

rw_http *rw_http_create(uv_loop_t *loop, const rw_http_def *def) {
    rw_http *http = SIM_KEEP(rw_http);
    *http = (rw_http){*def, sim_current};
    return http;
}

void rw_http_destroy(rw_http **http) {
    for (rw_post post = 1; post <= (*http)->posts.count; post++)
        rw_http_cancel(*http, post);
    *http = NULL;
}

bool rw_http_has_room(const rw_http *http, const char *url) {
    return !http->node->muted && http->in_flight < RW_HTTP_POSTS_A_URL_MAX;
}

static bool end(post_state *post) {
    if (post->over)
        return false;
    post->over = true;
    post->http->in_flight--;
    return true;
}

void rw_http_cancel(rw_http *http, rw_post post) {
    end(http->posts.items[post - 1]);
}

static void report(void *user) {
    post_state *post = user;
    if (!end(post))
        return;
    post->http->def.wake(post->http->def.user);
    post->def.done(post->def.user, post->status, post->status ? "" : "no answer");
}

static void reach_sender(void *user) {
    post_state *post = user;
    sim_loop_call(post->http->node, report, post);
}

static void reach_receiver(void *user) {
    post_state *post = user;
    bool fails = sim_chance(sim_weather.webhook_failure);
    if (!fails || sim_chance(0.5)) {
        const rw_post_def *def = &post->def;
        post->status = sim_game.posted ? sim_game.posted(def->url, def->key, def->json) : 200;
    }
    int64_t wait_us = sim_between(0, RECEIVER_US_MAX);
    if (fails) {
        sim_count("fault: webhook failed", 1);
        post->status = sim_chance(0.5) ? 503 : 0;
        if (!post->status && sim_chance(0.2))
            wait_us = post->deadline_us - sim_now_us();
    }
    sim_after(wait_us, reach_sender, post);
}

static const void *keep(const void *data, size_t length) {
    return memcpy(sim_keep(length + 1), data, length);
}

rw_post rw_http_post(rw_http *http, const rw_post_def *def, const char *const *headers) {
    post_state *post = SIM_KEEP(post_state);
    *post = (post_state){http, *def, sim_now_us() + http->def.timeout_ms * RW_MS};
    post->def.url = keep(def->url, strlen(def->url));
    post->def.key = keep(def->key, strlen(def->key));
    post->def.json.data = keep(def->json.data, def->json.length);
    sim_hash(def->json);
    sim_trace("%s posts %s", http->node->process.name, def->key);
    RW_PUSH(http->posts, post);
    http->in_flight++;
    sim_after(sim_latency_us(), reach_receiver, post);
    return http->posts.count;
}
