/* The admin API, as its commands use it. What returns NULL or false has said why. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"
#include "base/options.h"

#include <curl/curl.h>
#include <jansson.h>

/* All zeroes is closed. */
typedef struct {
    /* The flags, and then what they and the environment come to. */
    const char *url, *token, *data, *redis, *redis_password_file;
    bool json;
    rw_text_list operands;

    int failure_status;     /* the exit status, once something has failed */
    const char *error_code; /* of the last request, if the API refused it */
    const char *excused;    /* a code that is not to be reported */
    CURL *curl;
    struct curl_slist *headers;
    json_t *answers; /* every answer, so that they last until the end */
    rw_arena arena;
} rw_api;

/* Reads the command's own flags, those that all share, and from `least` to `most` operands. False
 * means that the command should exit. */
bool rw_api_parse(rw_api *api, rw_command_line line, size_t least, size_t most, int argc,
                  char **argv);
/* Always false. */
bool rw_api_misuse(rw_api *api, const char *message);
/* Frees it all, and returns the exit status. */
int rw_api_close(rw_api *api, bool succeeded);

/* `query` is names and values in turn, up to a NULL name; a NULL value is left out.
 * The answer is the api's. */
json_t *rw_api_request(rw_api *api, const char *method, const char *route,
                       const char *const *query);
/* A GET whose answer is a file, which it puts in an empty buffer. */
bool rw_api_download(rw_api *api, const char *route, const char *const *query, rw_buffer *file);
/* A POST with a body. */
json_t *rw_api_upload(rw_api *api, const char *route, const char *const *query, rw_bytes body);
/* A POST of JSON, which takes effect once for each idempotency key. */
json_t *rw_api_post_once(rw_api *api, const char *route, const char *const *query, const char *key,
                         const char *json);
/* Gets the page after `after`, or the first, and all that follow. Returns their arrays, joined. */
json_t *rw_api_pages(rw_api *api, const char *route, const char *const *query, const char *after);
/* The id of the room that GAME/NAME or a bare name means. */
const char *rw_api_find_room(rw_api *api, const char *name);

#define RW_QUERY(...) ((const char *const[]){__VA_ARGS__, NULL})
