#include "script_rig.h"

#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static rw_arena arena;
static int log_file, real_output;
static size_t printed_until;

rw_bytes script_bundle(const char *from, const char *to) {
    rw_buffer bundle = {0};
    rw_problems problems = {0};
    ck_assert(rw_pack_bundle(RW_SOURCE_DIR "/tests/unit/room/script_pack", &bundle, &problems));
    RwStore__Pack *pack =
        rw_wire_decode(&rw_store__pack__descriptor, rw_buffer_bytes(&bundle), &arena);
    for (size_t i = 0; i < pack->n_files; i++) {
        ProtobufCBinaryData *content = &pack->files[i]->content;
        if (strcmp(pack->files[i]->path, "game.yaml") != 0)
            continue;
        const char *text = rw_arena_copy(&arena, content->data, content->len);
        const char *at = strstr(text, from);
        ck_assert_ptr_nonnull(at);
        *content = rw_wire_field(rw_bytes_of_text(
            rw_arena_format(&arena, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from))));
    }
    rw_bytes encoded = rw_wire_encode(&pack->base, &arena);
    rw_buffer_free(&bundle);
    return encoded;
}

client *script_start_with(rw_bytes bundle) {
    ck_assert_int_eq(fflush(stdout), 0);
    real_output = dup(STDOUT_FILENO);
    log_file = memfd_create("log", 0);
    ck_assert_int_eq(dup2(log_file, STDOUT_FILENO), STDOUT_FILENO);
    printed_until = 0;
    rw_log_open("room", 1, RW_INFO);
    rig_start_bundle(bundle);
    return client_join("ann");
}

client *script_start(void) {
    client *c = script_start_with(script_bundle("", ""));
    rig_flush(2);
    script_printed();
    return c;
}

void script_stop(void) {
    rig_stop();
    dup2(real_output, STDOUT_FILENO);
    close(real_output);
    close(log_file);
}

static const char *whole_log(void) {
    off_t length = lseek(log_file, 0, SEEK_CUR);
    char *text = rw_arena_alloc(&arena, (size_t)length + 1, 1);
    ck_assert_int_eq(pread(log_file, text, (size_t)length, 0), length);
    return text;
}

client_reply script_try(client *c, const char *name) {
    size_t replies = c->replies.count;
    SEND(c, "play", TEXT(name));
    rig_flush(1);
    ck_assert_uint_eq(c->replies.count, replies + 1);
    return client_last_reply(c);
}

void script_play(client *c, const char *name) {
    if (script_try(c, name).outcome != OUTCOME(DONE)) {
        const char *error = strstr(whole_log(), "script_error");
        ck_abort_msg("%s: %.400s", name, error ? error : "it was rejected");
    }
}

const char *script_printed(void) {
    static const char key[] = "\"message\":\"";
    const char *log = whole_log(), *story = "";
    for (const char *at = log + printed_until; (at = strstr(at, key));) {
        at += strlen(key);
        story = rw_arena_format(&arena, "%s%.*s; ", story, (int)strcspn(at, "\""), at);
    }
    printed_until = strlen(log);
    return story;
}

size_t script_logged(const char *part) {
    size_t count = 0;
    for (const char *at = whole_log(); (at = strstr(at, part)); at++)
        count++;
    return count;
}

void script_restart(client *c) {
    rig_scene()->urgent = true;
    rig_flush(1);
    rig_restart(0);
    client_rejoin(c);
}

int64_t script_board(const char *property) {
    return rig_value(rig_object("board"), property).integer;
}
