/* roomwire new: writes a small working game into a folder. */
#include "commands.h"

#include "base/options.h"
#include "folders.h"
#include "new/files.h"
#include "text.h"
#include "yaml/yaml.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <utf8proc.h>

/* The template is a valid pack as it stands, and this is its name. */
static const char template_name[] = "new-game";

static bool fail(const char *verb, const char *path) {
    return rw_refuse("cannot %s %s: %s", verb, path, strerror(errno));
}

static bool is_name(const char *text) {
    rw_problems ignored = {0};
    bool ok = rw_yaml_name(&(rw_yaml){.file = "", .text = text}, &text, &ignored);
    rw_problems_free(&ignored);
    return ok;
}

/* Each run of characters that a name cannot hold becomes one "-", or nothing at either end. */
static const char *name_from(const char *text, rw_arena *arena) {
    const char *name = "", *joint = "";
    while (*text) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width = utf8proc_iterate((const uint8_t *)text, -1, &point);
        const char *letter = rw_arena_format(arena, "%.*s", width > 0 ? (int)width : 1, text);
        text += strlen(letter);
        if (!is_name(letter)) {
            joint = *name ? "-" : "";
            continue;
        }
        const char *longer = rw_arena_format(arena, "%s%s%s", name, joint, letter);
        if (strlen(longer) > RW_NAME_BYTES_MAX)
            break;
        name = longer;
        joint = "";
    }
    return *name ? name : template_name;
}

/* Some systems store Hangul and accents in pieces, while a keyboard types them composed. */
static const char *name_after(const char *folder, rw_arena *arena) {
    char *whole = realpath(folder, NULL);
    const char *base = whole ? strrchr(whole, '/') + 1 : "";
    char *composed = (char *)utf8proc_NFC((const uint8_t *)base);
    const char *name = name_from(composed ? composed : base, arena);
    free(composed);
    free(whole);
    return name;
}

static bool write_file(const char *path, const char *text, const char *name) {
    FILE *stream = fopen(path, "wxe");
    if (!stream)
        return fail("write", path);
    for (const char *at; (at = strstr(text, template_name)); text = at + strlen(template_name))
        fprintf(stream, "%.*s%s", (int)(at - text), text, name);
    fputs(text, stream);
    bool written = !ferror(stream);
    return (fclose(stream) == 0 && written) || fail("write", path);
}

static char *path_in(const char *folder, const rw_new_file *file, rw_arena *arena) {
    const char *joint = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return rw_arena_format(arena, "%s%s%s", folder, joint, file->path);
}

static bool is_clear(const char *folder, rw_arena *arena) {
    struct stat status;
    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        return rw_refuse("%s is a file, not a folder", folder);
    bool clear = true;
    for (const rw_new_file *file = rw_new_files; file->path; file++) {
        const char *path = path_in(folder, file, arena);
        if (lstat(path, &status) == 0) {
            rw_complain("%s exists already, so nothing was written", path);
            clear = false;
        }
    }
    return clear;
}

/* So that the next steps can be pasted into a shell. */
static const char *shell_word(const char *text, rw_arena *arena) {
    if (!strpbrk(text, " \t\n!\"#$&'()*;<>?[\\]^`{|}~"))
        return text;
    const char *word = "";
    for (; *text; text++)
        word = *text == '\'' ? rw_arena_format(arena, "%s'\\''", word)
                             : rw_arena_format(arena, "%s%c", word, *text);
    return rw_arena_format(arena, "'%s'", word);
}

static void print_next_steps(const char *word, const char *name) {
    printf("Created the game \"%s\". Serve it, and reload it whenever a file is saved:\n\n"
           "  roomwire up --game %s --watch\n\n"
           "In another terminal, let bots play it:\n\n"
           "  roomwire bots --game %s\n\n"
           "Its objects are in game.yaml, and its rules in scripts/field.lua.\n",
           name, word, name);
}

static bool create(const char *folder, rw_arena *arena) {
    if (!is_clear(folder, arena))
        return false;
    for (const rw_new_file *file = rw_new_files; file->path; file++) {
        char *path = path_in(folder, file, arena);
        if (!rw_make_parents(path, 0777))
            return fail("create", path);
    }
    const char *name = name_after(folder, arena);
    for (const rw_new_file *file = rw_new_files; file->path; file++)
        if (!write_file(path_in(folder, file, arena), file->text, name))
            return false;
    print_next_steps(shell_word(folder, arena), name);
    return true;
}

int rw_cmd_new(int argc, char **argv) {
    rw_text_list folders = {0};
    const rw_command_line line = {
        .usage = "roomwire new DIR",
        .summary = "Writes a small working game, named after its folder. It overwrites nothing.",
        .operands = &folders,
    };
    rw_arena arena = {0};
    int status = RW_EXIT_OK;
    if (rw_options_parse(&line, argc, argv, &status)) {
        if (folders.count != 1 || !*folders.items[0]) {
            status = rw_misused(line.usage, "name one folder, in quotes if it has spaces");
        } else if (!create(folders.items[0], &arena)) {
            status = RW_EXIT_BAD;
        }
    }
    rw_arena_free(&arena);
    RW_FREE(folders);
    return status;
}
