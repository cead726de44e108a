#include "request.h"

#include "base/assert.h"
#include "pack/pack.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "text.h"
#include "wire/wire.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

bool rw_terrain_refuse(rw_terrain_request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rw_vcomplain(format, arguments);
    va_end(arguments);
    request->status = RW_EXIT_USAGE;
    return false;
}

bool rw_terrain_scan_numbers(const char *text, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]))
            return false;
        end += strspn(end, " ");
        if (*end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

typedef struct {
    char *key;
    const char *value; /* NULL if the arguments ended first */
} setting;

typedef struct {
    RW_VEC(char *) rest;
    RW_VEC(setting) settings;
} sorted_arguments;

static const rw_option *find_option(const rw_command_line *line, const char *flag) {
    static const rw_option built_in[] = {{"help", RW_OPTION_FLAG}, {"version", RW_OPTION_FLAG}};
    for (size_t i = 0; i < line->option_count + RW_COUNT_OF(built_in); i++) {
        const rw_option *option =
            i < line->option_count ? &line->options[i] : &built_in[i - line->option_count];
        if (flag[1] == '-' ? !strcmp(flag + 2, option->name) : flag[1] == option->letter)
            return option;
    }
    return NULL;
}

static sorted_arguments sort_arguments(const rw_command_line *line, int argc, char **argv,
                                       rw_arena *arena) {
    sorted_arguments sorted = {0};
    for (int i = 0; i < argc; i++) {
        size_t length = strcspn(argv[i], "=");
        char *flag = rw_arena_copy(arena, argv[i], length);
        const char *joined = argv[i][length] ? argv[i] + length + 1 : NULL;
        const rw_option *option = flag[0] == '-' && flag[1] ? find_option(line, flag) : NULL;
        if (!option && !strncmp(flag, "--", 2) && flag[2]) {
            const char *value = joined || i + 1 == argc ? joined : argv[++i];
            RW_PUSH(sorted.settings, (setting){flag + 2, value});
            continue;
        }
        RW_PUSH(sorted.rest, argv[i]);
        if (option && option->kind != RW_OPTION_FLAG && !joined && i + 1 < argc)
            RW_PUSH(sorted.rest, argv[++i]);
    }
    return sorted;
}

static void set_key(rw_yaml *map, const char *name, rw_yaml value, rw_arena *arena) {
    rw_yaml *key = RW_ARENA_NEW(arena, rw_yaml, 1);
    *key = (rw_yaml){.file = value.file, .text = name};
    value.key = key;
    rw_yaml *items = RW_ARENA_NEW(arena, rw_yaml, map->count + 1);
    size_t count = 0;
    RW_EACH (item, *map)
        if (strcmp(item->key->text, name) != 0)
            items[count++] = *item;
    items[count++] = value;
    *map = (rw_yaml){RW_YAML_MAP, map->file, .text = "", .items = items, .count = count};
}

/* In a node that comes from a flag, the flag stands for the file. */
static void refuse_problems(rw_terrain_request *request, rw_problems *problems) {
    RW_EACH (problem, *problems)
        rw_terrain_refuse(request, "%s: %s", problem->file, problem->message);
    rw_problems_free(problems);
}

static bool apply(rw_terrain_request *request, const setting *flag, rw_yaml *map) {
    if (!flag->value || !*flag->value || !strncmp(flag->value, "--", 2))
        return rw_terrain_refuse(request, "--%s is no flag, or a setting that lacks its value",
                                 flag->key);
    rw_problems problems = {0};
    const char *source = rw_arena_format(&request->arena, "--%s", flag->key);
    const rw_yaml *value =
        rw_yaml_parse(source, rw_bytes_of_text(flag->value), &request->arena, &problems);
    bool ok = value && !problems.count;
    refuse_problems(request, &problems);
    for (char *dash = flag->key; (dash = strchr(dash, '-'));)
        *dash = '_';
    if (ok)
        set_key(map, flag->key, *value, &request->arena);
    return ok;
}

/* The whole pack must be valid, as it must for a room to have this terrain. */
static const rw_yaml *parse_game(const char *folder, rw_arena *arena, rw_problems *problems) {
    rw_buffer bundle = {0};
    rw_pack *pack = NULL;
    const rw_yaml *root = NULL;
    if (rw_pack_bundle(folder, &bundle, problems))
        pack = rw_pack_load(rw_buffer_bytes(&bundle), folder, problems);
    const RwStore__Pack *stored =
        pack ? rw_wire_decode(&rw_store__pack__descriptor, rw_buffer_bytes(&bundle), arena) : NULL;
    for (size_t i = 0; stored && i < stored->n_files; i++) {
        const RwStore__PackFile *file = stored->files[i];
        if (!strcmp(file->path, "game.yaml"))
            root = rw_yaml_parse(file->path, (rw_bytes){file->content.data, file->content.len},
                                 arena, problems);
    }
    rw_pack_destroy(&pack);
    rw_buffer_free(&bundle);
    return root;
}

static bool read_game(rw_terrain_request *request, const char *folder, rw_yaml *map) {
    rw_problems problems = {0};
    const rw_yaml *root = parse_game(folder, &request->arena, &problems);
    const rw_yaml *terrain = rw_yaml_get(root, "terrain");
    rw_problems_print(&problems);
    rw_problems_free(&problems);
    if (root && !terrain)
        rw_complain("the game.yaml of %s has no terrain", folder);
    if (terrain)
        *map = *terrain;
    else
        request->status = RW_EXIT_BAD;
    return terrain != NULL;
}

static bool read_terrain(rw_terrain_request *request, const char *game,
                         const sorted_arguments *arguments) {
    rw_yaml map = {RW_YAML_MAP, "the flags", .text = ""};
    if (game && !read_game(request, game, &map))
        return false;
    /* The pack is valid, so the keys of its own that the generator does not know are harmless. */
    const char **pack_keys = RW_ARENA_NEW(&request->arena, const char *, map.count + 1);
    for (size_t i = 0; i < map.count; i++)
        pack_keys[i] = map.items[i].key->text;
    RW_EACH (flag, arguments->settings)
        if (!apply(request, flag, &map))
            return false;
    rw_problems problems = {0};
    request->terrain = rw_terrain_read(&map, pack_keys, &request->arena, &problems);
    refuse_problems(request, &problems);
    return request->terrain != NULL;
}

static bool read_region(rw_terrain_request *request, const char *chunk, const char *region) {
    double at[4] = {0};
    if (chunk && region)
        return rw_terrain_refuse(request, "give --chunk or --region, not both");
    if (chunk && !rw_terrain_scan_numbers(chunk, at, 2))
        return rw_terrain_refuse(request, "--chunk takes X,Z, not '%s'", chunk);
    memcpy(at + 2, at, 2 * sizeof *at);
    if (region && !rw_terrain_scan_numbers(region, at, 4))
        return rw_terrain_refuse(request, "--region takes X0,Z0,X1,Z1, not '%s'", region);

    double last = floor(RW_REGION_EDGE_M / rw_terrain_chunk_m(request->terrain));
    for (size_t i = 0; i < RW_COUNT_OF(at); i++)
        if (at[i] != floor(at[i]) || at[i] < -last - 1 || at[i] > last)
            return rw_terrain_refuse(request,
                                     "a chunk's coordinate must be a whole number from %.0f to "
                                     "%.0f (the world ends at 2^31 m), not %.16g",
                                     -last - 1, last, at[i]);
    request->has_region = chunk || region;
    request->region = (rw_region){.terrain = request->terrain,
                                  .x = (int64_t)fmin(at[0], at[2]),
                                  .z = (int64_t)fmin(at[1], at[3]),
                                  .columns = (size_t)fabs(at[2] - at[0]) + 1,
                                  .rows = (size_t)fabs(at[3] - at[1]) + 1};
    return true;
}

static bool check_path(rw_terrain_request *request) {
    if (!request->path || !*request->path)
        return rw_terrain_refuse(request, "name the file to write with -o FILE");
    if (!strcmp(request->path, "-") && isatty(STDOUT_FILENO))
        return rw_terrain_refuse(request, "-o - needs a pipe or a file, not a terminal");
    return true;
}

bool rw_terrain_request_read(rw_terrain_request *request, const rw_command_line *own, int argc,
                             char **argv) {
    const char *game = NULL;
    const char *chunk = NULL;
    const char *region = NULL;
    const rw_option shared[] = {
        {"output", RW_OPTION_TEXT, &request->path, "FILE",
         "The file to write; - is standard output", .letter = 'o'},
        {"game", RW_OPTION_TEXT, &game, "DIR", "Take the settings from this game pack"},
        {"chunk", RW_OPTION_TEXT, &chunk, "X,Z", "One chunk"},
        {"region", RW_OPTION_TEXT, &region, "X0,Z0,X1,Z1",
         "The chunks between two corners, both included"},
    };
    rw_command_line line = *own;
    line.option_count += RW_COUNT_OF(shared);
    rw_option *options = RW_ARENA_NEW(&request->arena, rw_option, line.option_count);
    memcpy(options, shared, sizeof shared);
    memcpy(options + RW_COUNT_OF(shared), own->options, own->option_count * sizeof *options);
    line.options = options;
    line.summary = rw_arena_format(
        &request->arena,
        "%s\n\nEvery key of a pack's `terrain` is a flag too, takes YAML, and overrides the "
        "pack:\n  --seed 7 --grid 129 --octaves 6 --cell-size 2 --height-scale 80 --ridges 0.5",
        own->summary);

    sorted_arguments arguments = sort_arguments(&line, argc, argv, &request->arena);
    bool ok = rw_options_parse(&line, (int)arguments.rest.count, arguments.rest.items,
                               &request->status) &&
              read_terrain(request, game, &arguments) && read_region(request, chunk, region) &&
              check_path(request);
    RW_FREE(arguments.rest);
    RW_FREE(arguments.settings);
    return ok;
}
