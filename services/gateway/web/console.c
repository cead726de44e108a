#include "web/console.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/program.h"
#include "web/media.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "        \
    "font-src 'self'; media-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; "  \
    "form-action 'self'; frame-ancestors 'none'"

typedef struct {
    rw_http_file file;
    int descriptor;
} open_file;

static bool read_file(rw_http_file *file, uint64_t offset, uint8_t *out, size_t length) {
    return pread(((open_file *)file)->descriptor, out, length, (off_t)offset) == (ssize_t)length;
}

static void close_file(rw_http_file *file) {
    close(((open_file *)file)->descriptor);
}

/* Goes down one name at a time, through no link and no hidden name, so it cannot leave the folder.
 * -1 with errno set. */
static int open_beneath(const char *folder, char *path) {
    int at = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (path && at >= 0) {
        const char *name = strsep(&path, "/");
        errno = ENOENT;
        int next =
            *name == '.' ? -1 : openat(at, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        int cause = errno;
        close(at);
        errno = cause;
        at = next;
    }
    return at;
}

static void append_escaped(rw_buffer *out, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        rw_buffer_format(out, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
}

/* To a folder's own address, with the same query. */
static void redirect(rw_http_request *request, const char *folder) {
    rw_buffer header = {0};
    rw_buffer_format(&header, "Location: ");
    append_escaped(&header, folder);
    rw_buffer_format(&header, "/");
    RW_EACH (parameter, request->query) {
        rw_buffer_format(&header, "%c", parameter == request->query.items ? '?' : '&');
        append_escaped(&header, parameter->name);
        rw_buffer_format(&header, "=");
        append_escaped(&header, parameter->value);
    }
    request->response_headers = rw_arena_format(request->arena, "%s\r\n", header.data);
    rw_buffer_free(&header);
    rw_http_respond_text(
        request, 302, "Browsers follow this to the console. Game clients open a WebSocket at /.\n");
}

static void refuse(rw_http_request *request, const char *folder, int cause) {
    if (cause == EMFILE || cause == ENFILE || cause == ENOMEM)
        rw_http_respond_text(request, 503, "too many files are open; try again\n");
    else if (cause == EACCES)
        rw_http_respond_text(request, 403, "the gateway has no permission to read this file\n");
    else if (rw_console_present(folder))
        rw_http_respond_text(request, 404, "the console has no such file\n");
    else
        rw_http_respond_text(request, 404, "this gateway has no console; see its --console flag\n");
}

static void send_file(rw_http_request *request, const char *path, int descriptor,
                      const struct stat *status) {
    /* Packaging may give every version one time of modification, but never one time of change. */
    const char *tag = rw_arena_format(request->arena, "\"%jx-%jx-%lx\"", (intmax_t)status->st_size,
                                      (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    open_file *opened = RW_ARENA_NEW(request->arena, open_file, 1);
    *opened = (open_file){{.content_type = rw_media_type(path),
                           .cache_control = "no-cache",
                           .policy = POLICY,
                           .tag = tag,
                           .length = (uint64_t)status->st_size,
                           .read = read_file,
                           .close = close_file},
                          descriptor};
    request->send_file(request, &opened->file);
}

static void serve(const char *folder, rw_http_request *request) {
    bool index = strrchr(request->path, '/')[1] == '\0';
    const char *path =
        rw_arena_format(request->arena, "%s%s", request->path + 1, index ? "index.html" : "");
    int descriptor = open_beneath(folder, rw_arena_format(request->arena, "%s", path));
    struct stat status = {0};
    if (descriptor < 0) {
        refuse(request, folder, errno);
    } else if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        send_file(request, path, descriptor, &status);
    } else {
        close(descriptor);
        if (S_ISDIR(status.st_mode) && !index)
            redirect(request, request->path);
        else
            refuse(request, folder, ENOENT);
    }
}

static bool is_ours(const char *path) {
    static const char *const roots[] = {"/console", "/sdk", "/vendor"};
    for (size_t i = 0; i < RW_COUNT_OF(roots); i++) {
        size_t length = strlen(roots[i]);
        if (strncmp(path, roots[i], length) == 0 && (!path[length] || path[length] == '/'))
            return true;
    }
    return false;
}

bool rw_console_route(const char *folder, rw_http_request *request) {
    bool root = strcmp(request->path, "/") == 0;
    if (!root && !is_ours(request->path))
        return false;
    if (!rw_http_require_get(request))
        return true;
    if (root)
        redirect(request, "/console");
    else
        serve(folder, request);
    return true;
}

const char *rw_console_default(rw_arena *arena) {
    char *prefix = rw_program_folder(arena), *slash = strrchr(prefix, '/');
    if (slash)
        *slash = 0;
    return rw_arena_format(arena, "%s/share/roomwire/web", prefix);
}

bool rw_console_present(const char *folder) {
    char path[] = "console/index.html";
    int descriptor = open_beneath(folder, path);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}
