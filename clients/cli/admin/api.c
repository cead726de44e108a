#include "admin/api.h"

#include "admin/access.h"
#include "base/assert.h"
#include "base/bytes.h"
#include "json.h"
#include "text.h"

enum {
    CONNECT_SECONDS = 5,
    REQUEST_SECONDS = 30,
    UPLOAD_SECONDS = 330,
    ANSWER_BYTES_MAX = 256 << 20, /* past it, the request fails */
};

bool rw_api_parse(rw_api *api, rw_command_line line, size_t least, size_t most, int argc,
                  char **argv) {
    const rw_option shared[] = {
        {"json", RW_OPTION_FLAG, &api->json, NULL, "Print JSON"},
        {"url", RW_OPTION_TEXT, &api->url, "URL",
         "The gateway (default: that of `roomwire up`, or http://127.0.0.1:8080)"},
        {"admin-token", RW_OPTION_TEXT, &api->token, "TOKEN",
         "The admin token (default: ROOMWIRE_ADMIN_TOKEN, or the one in Redis)"},
        {"data", RW_OPTION_TEXT, &api->data, "DIR",
         "The data folder of a running `roomwire up` (default .roomwire)"},
        {"redis", RW_OPTION_TEXT, &api->redis, "ADDRESS",
         "The Redis to read the token from (default: ROOMWIRE_REDIS, or that of `roomwire up`)"},
        {"redis-password-file", RW_OPTION_TEXT, &api->redis_password_file, "PATH",
         "Its password (default: that of `roomwire up`, or ROOMWIRE_REDIS_PASSWORD_FILE)"},
    };
    rw_option *options =
        RW_ARENA_NEW(&api->arena, rw_option, line.option_count + RW_COUNT_OF(shared));
    for (size_t i = 0; i < line.option_count; i++)
        options[i] = line.options[i];
    memcpy(options + line.option_count, shared, sizeof shared);
    line.options = options;
    line.option_count += RW_COUNT_OF(shared);
    line.operands = most ? &api->operands : NULL;
    if (!rw_options_parse(&line, argc, argv, &api->failure_status))
        return false;
    api->failure_status = RW_EXIT_BAD;
    if (api->operands.count < least || api->operands.count > most)
        return rw_api_misuse(api, rw_arena_format(&api->arena, "usage: %s", line.usage));
    return rw_access_locate(api);
}

bool rw_api_misuse(rw_api *api, const char *message) {
    rw_complain("%s", message);
    api->failure_status = RW_EXIT_USAGE;
    return false;
}

int rw_api_close(rw_api *api, bool succeeded) {
    curl_easy_cleanup(api->curl);
    curl_slist_free_all(api->headers);
    json_decref(api->answers);
    RW_FREE(api->operands);
    rw_arena_free(&api->arena);
    if (fflush(stdout) != 0 || ferror(stdout))
        return rw_complain("cannot write the output");
    return succeeded ? RW_EXIT_OK : api->failure_status;
}

static size_t on_data(char *data, size_t size, size_t count, void *user) {
    rw_buffer *body = user;
    if (body->length + count > ANSWER_BYTES_MAX)
        return 0;
    rw_buffer_append(body, data, count);
    return count;
}

static bool open_curl(rw_api *api) {
    if (!rw_access_token(api))
        return false;
    api->curl = curl_easy_init();
    RW_ASSERT(api->curl != NULL);
    api->answers = json_array();
    api->headers = curl_slist_append(
        NULL, rw_arena_format(&api->arena, "Authorization: Bearer %s", api->token));
    /* The gateway sends no "100 Continue", for which a large upload would wait a second. */
    api->headers = curl_slist_append(api->headers, "Expect:");
    curl_easy_setopt(api->curl, CURLOPT_HTTPHEADER, api->headers);
    curl_easy_setopt(api->curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(api->curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, (long)REQUEST_SECONDS);
    if (rw_access_is_local(api->url))
        curl_easy_setopt(api->curl, CURLOPT_PROXY, "");
    return true;
}

static void add_parameter(rw_api *api, rw_buffer *url, const char *name, const char *value) {
    if (!value)
        return;
    char *escaped = curl_easy_escape(api->curl, value, 0);
    RW_ASSERT(escaped != NULL);
    rw_buffer_format(url, "%c%s=%s", strchr((char *)url->data, '?') ? '&' : '?', name, escaped);
    curl_free(escaped);
}

static json_t *judge(rw_api *api, json_t *answer) {
    long status = 0;
    curl_easy_getinfo(api->curl, CURLINFO_RESPONSE_CODE, &status);
    json_array_append_new(api->answers, answer);
    const json_t *error = json_object_get(answer, "error");
    if (status == 200 && json_is_object(answer))
        return answer;
    if (!json_is_object(error)) {
        rw_complain("%s answered with status %ld, and not as the admin API does", api->url, status);
        return NULL;
    }
    api->error_code = rw_get_text(error, "code");
    if (api->excused && strcmp(api->error_code, api->excused) == 0)
        return NULL;
    rw_complain("%s", rw_get_text(error, "message"));
    const json_t *details = json_object_get(error, "details");
    for (size_t i = 0; i < json_array_size(details); i++)
        fprintf(stderr, "  %s\n", rw_show_json(json_array_get(details, i), &api->arena));
    const json_t *problems = json_object_get(error, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        fprintf(stderr, "  %s:%lld:%lld: %s\n",
                rw_show_text(rw_get_text(problem, "file"), &api->arena),
                rw_get_int(problem, "line"), rw_get_int(problem, "column"),
                rw_show_text(rw_get_text(problem, "message"), &api->arena));
    }
    return NULL;
}

static bool exchange(rw_api *api, const char *method, const char *route, const char *const *query,
                     const char *after, rw_buffer *body) {
    api->error_code = "";
    if (!api->curl && !open_curl(api))
        return false;
    rw_buffer url = {0};
    rw_buffer_format(&url, "%s/admin/v1/%s", api->url, route);
    for (; query && *query; query += 2)
        add_parameter(api, &url, query[0], query[1]);
    add_parameter(api, &url, "after", after);
    curl_easy_setopt(api->curl, CURLOPT_URL, (char *)url.data);
    curl_easy_setopt(api->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(api->curl, CURLOPT_WRITEDATA, body);
    CURLcode result = curl_easy_perform(api->curl);
    if (result != CURLE_OK)
        rw_complain("no answer from the gateway at %s: %s", api->url, curl_easy_strerror(result));
    rw_buffer_free(&url);
    return result == CURLE_OK;
}

static json_t *request(rw_api *api, const char *method, const char *route, const char *const *query,
                       const char *after) {
    rw_buffer body = {0};
    json_t *answer = NULL;
    if (exchange(api, method, route, query, after, &body))
        answer = judge(api, json_loadb((char *)body.data, body.length, 0, NULL));
    rw_buffer_free(&body);
    return answer;
}

bool rw_api_download(rw_api *api, const char *route, const char *const *query, rw_buffer *file) {
    if (!api->curl && !open_curl(api))
        return false;
    curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, (long)UPLOAD_SECONDS);
    bool answered = exchange(api, "GET", route, query, NULL, file);
    curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, (long)REQUEST_SECONDS);
    long status = 0;
    curl_easy_getinfo(api->curl, CURLINFO_RESPONSE_CODE, &status);
    if (answered && status != 200)
        judge(api, json_loadb((char *)file->data, file->length, 0, NULL));
    return answered && status == 200;
}

json_t *rw_api_request(rw_api *api, const char *method, const char *route,
                       const char *const *query) {
    return request(api, method, route, query, NULL);
}

json_t *rw_api_upload(rw_api *api, const char *route, const char *const *query, rw_bytes body) {
    api->error_code = "";
    if (!api->curl && !open_curl(api))
        return NULL;
    curl_easy_setopt(api->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.length);
    curl_easy_setopt(api->curl, CURLOPT_POSTFIELDS, body.data);
    curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, (long)UPLOAD_SECONDS);
    json_t *answer = request(api, "POST", route, query, NULL);
    curl_easy_setopt(api->curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, (long)REQUEST_SECONDS);
    return answer;
}

json_t *rw_api_post_once(rw_api *api, const char *route, const char *const *query, const char *key,
                         const char *json) {
    api->error_code = "unauthorized";
    if (!api->curl && !open_curl(api))
        return NULL;
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    headers = curl_slist_append(headers, rw_arena_format(&api->arena, "Idempotency-Key: %s", key));
    for (const struct curl_slist *shared = api->headers; shared; shared = shared->next)
        headers = curl_slist_append(headers, shared->data);
    curl_easy_setopt(api->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(api->curl, CURLOPT_POSTFIELDS, json);
    json_t *answer = rw_api_request(api, "POST", route, query);
    curl_easy_setopt(api->curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(api->curl, CURLOPT_HTTPHEADER, api->headers);
    curl_slist_free_all(headers);
    return answer;
}

json_t *rw_api_pages(rw_api *api, const char *route, const char *const *query, const char *after) {
    json_t *all = NULL;
    do {
        json_t *page = request(api, "GET", route, query, after);
        if (!page)
            return NULL;
        after = json_string_value(json_object_get(page, "next"));
        const char *key;
        json_t *items;
        json_object_foreach (page, key, items) {
            json_array_extend(json_object_get(all, key), items);
        }
        all = all ? all : page;
    } while (after);
    json_object_del(all, "next");
    return all;
}

/* What is before a slash is the game, if there is such a game. So a player cannot draw an order
 * that was meant for another game's room by giving their own room that id as its name. */
const char *rw_api_find_room(rw_api *api, const char *name) {
    const char *slash = strchr(name, '/');
    json_t *found = NULL;
    if (slash && slash != name) {
        const char *game = rw_arena_copy(&api->arena, name, (size_t)(slash - name));
        api->excused = "no_game";
        found = rw_api_request(api, "GET", "rooms", RW_QUERY("game", game, "name", slash + 1));
        api->excused = NULL;
        if (!found && strcmp(api->error_code, "no_game") != 0)
            return NULL;
    }
    if (!found && !(found = rw_api_request(api, "GET", "rooms", RW_QUERY("name", name))))
        return NULL;
    const json_t *rooms = json_object_get(found, "rooms");
    size_t count = json_array_size(rooms);
    if (count == 1)
        return rw_get_text(json_array_get(rooms, 0), "id");
    const char *games = "";
    for (size_t i = 0; i < count; i++)
        games = rw_arena_format(&api->arena, "%s%s%s", games, i ? ", " : "",
                                rw_get_text(json_array_get(rooms, i), "game"));
    if (count)
        rw_complain("several games have a room \"%s\" (%s), so name it as GAME/NAME", name, games);
    else
        rw_complain("there is no room \"%s\"; `roomwire rooms` lists them", name);
    return NULL;
}
