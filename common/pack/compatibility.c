#include "pack/compatibility.h"

#include "pack/scripts.h"
#include "pack/webhooks.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LOSSES_MAX = 100, /* later ones are left out */
    LOSS_BYTES_MAX = 512,
};

typedef struct {
    rw_losses *losses;
    rw_arena *arena;
} report;

__attribute__((format(printf, 2, 3))) static void lose(const report *r, const char *format, ...) {
    char text[LOSS_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    RW_EACH (loss, *r->losses)
        if (strcmp(*loss, text) == 0)
            return;
    if (r->losses->count < LOSSES_MAX)
        RW_PUSH(*r->losses, rw_arena_copy(r->arena, text, strlen(text)));
}

bool rw_property_is_state(const rw_property_def *property) {
    return strchr(property->name, '.') != NULL;
}

bool rw_type_migrates(rw_type from, rw_type to) {
    return from == to || (rw_type_numeric(from) && rw_type_numeric(to));
}

const rw_placement *rw_kind_object(const rw_room_kind *kind, const char *name, const char *prefab) {
    RW_EACH (object, kind->objects)
        if (object->name && strcmp(object->name, name) == 0)
            return strcmp(object->prefab->name, prefab) == 0 ? object : NULL;
    return NULL;
}

static void compare_prefab(const report *r, const rw_prefab *old, const rw_pack *next) {
    uint32_t index = RW_INDEX_OF(next->prefabs, old->name);
    if (index == RW_NO_INDEX) {
        lose(r, "the prefab %s is gone", old->name);
        return;
    }
    const rw_prefab *prefab = &next->prefabs.items[index];
    RW_EACH (was, old->properties) {
        uint32_t at = RW_INDEX_OF(prefab->properties, was->name);
        if (rw_property_is_state(was))
            continue;
        if (at == RW_NO_INDEX)
            lose(r, "the property %s.%s is gone", old->name, was->name);
        else if (!rw_type_migrates(was->type, prefab->properties.items[at].type))
            lose(r, "the property %s.%s changes from %s to %s", old->name, was->name,
                 rw_type_names[was->type], rw_type_names[prefab->properties.items[at].type]);
    }
}

static void compare_job(const report *r, const rw_handler_def *old, const rw_room_kind *kind) {
    uint32_t index = RW_INDEX_OF(kind->jobs, old->name);
    if (index == RW_NO_INDEX) {
        lose(r, "the job %s of %s is gone", old->name, kind->name);
        return;
    }
    const rw_handler_def *job = &kind->jobs.items[index];
    RW_EACH (was, old->arguments) {
        uint32_t at = RW_INDEX_OF(job->arguments, was->name);
        if (at == RW_NO_INDEX)
            lose(r, "the argument %s of the job %s is gone", was->name, old->name);
        else if (!rw_type_migrates(was->type, job->arguments.items[at].type))
            lose(r, "the argument %s of the job %s changes from %s to %s", was->name, old->name,
                 rw_type_names[was->type], rw_type_names[job->arguments.items[at].type]);
    }
    RW_EACH (argument, job->arguments)
        if (!argument->fallback.type && RW_INDEX_OF(old->arguments, argument->name) == RW_NO_INDEX)
            lose(r, "the new argument %s of the job %s has no default", argument->name, job->name);
}

static void compare_kind(const report *r, const rw_room_kind *old, const rw_room_kind *kind) {
    RW_EACH (job, old->jobs)
        compare_job(r, job, kind);
    RW_EACH (team, old->teams)
        if (RW_INDEX_OF(kind->teams, *team) == RW_NO_INDEX)
            lose(r, "the team %s of %s is gone", *team, kind->name);
    RW_EACH (object, old->objects)
        if (object->name && !rw_kind_object(kind, object->name, object->prefab->name))
            lose(r, "the object %s of %s is gone, or is no longer a %s", object->name, kind->name,
                 object->prefab->name);
    if (old->player &&
        (!kind->player || strcmp(old->player->prefab->name, kind->player->prefab->name) != 0))
        lose(r, "a player of %s is no longer a %s", kind->name, old->player->prefab->name);
    if (old->persistent && !kind->persistent)
        lose(r, "%s is no longer persistent, so its empty rooms would end", kind->name);
}

static void compare_webhooks(const report *r, const rw_pack *old, const rw_pack *next) {
    if (!old->webhooks)
        return;
    RW_EACH (webhook, *old->webhooks)
        if (!rw_pack_webhook(next, webhook->name))
            lose(r, "the webhook %s is gone", webhook->name);
}

void rw_pack_losses(const rw_pack *old, const rw_pack *next, const char *kind, rw_losses *losses,
                    rw_arena *arena) {
    const report r = {losses, arena};
    uint32_t was = RW_INDEX_OF(old->kinds, kind);
    uint32_t is = RW_INDEX_OF(next->kinds, kind);
    if (was == RW_NO_INDEX)
        return;
    if (is == RW_NO_INDEX) {
        lose(&r, "the kind %s is gone, and there are rooms of it", kind);
    } else if (!rw_kind_has_hook(next, &next->kinds.items[is], RW_HOOK_MIGRATE)) {
        RW_EACH (prefab, old->prefabs)
            compare_prefab(&r, prefab, next);
        compare_webhooks(&r, old, next);
        compare_kind(&r, &old->kinds.items[was], &next->kinds.items[is]);
    }
}
