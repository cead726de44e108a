#include "web/media.h"

#include "base/assert.h"
#include "base/memory.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define TEXT "text/plain; charset=utf-8"

typedef struct {
    const char *ending, *type;
    bool active;
} medium;

static const medium media[] = {
    {".html", "text/html; charset=utf-8", true},
    {".js", "text/javascript; charset=utf-8", true},
    {".mjs", "text/javascript; charset=utf-8", true},
    {".css", "text/css; charset=utf-8", true},
    {".json", "application/json"},
    {".txt", TEXT},
    {".md", TEXT},
    {".obj", "model/obj"},
    {".mtl", "model/mtl"},
    {".gltf", "model/gltf+json"},
    {".glb", "model/gltf-binary"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".webp", "image/webp"},
    {".svg", "image/svg+xml"},
    {".ico", "image/vnd.microsoft.icon"},
    {".mp3", "audio/mpeg"},
    {".ogg", "audio/ogg"},
    {".wav", "audio/wav"},
    {".ttf", "font/ttf"},
    {".woff2", "font/woff2"},
};

static const medium *medium_of(const char *path) {
    static const medium unknown = {"", "application/octet-stream"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < RW_COUNT_OF(media); i++)
        if (strcasecmp(media[i].ending, ending) == 0)
            return &media[i];
    return &unknown;
}

const char *rw_media_type(const char *path) {
    return medium_of(path)->type;
}

const char *rw_media_type_inert(const char *path) {
    const medium *found = medium_of(path);
    return found->active ? TEXT : found->type;
}
