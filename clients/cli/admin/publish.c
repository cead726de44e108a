#include "admin/publish.h"

#include "json.h"
#include "pack/pack.h"
#include "text.h"

bool rw_publish_check(const char *folder, rw_buffer *bundle, rw_buffer *name) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_bundle(folder, bundle, &problems)
                        ? rw_pack_load(rw_buffer_bytes(bundle), folder, &problems)
                        : NULL;
    rw_problems_print(&problems);
    bool loaded = pack != NULL;
    if (loaded && name)
        rw_buffer_format(name, "%s", pack->name);
    rw_problems_free(&problems);
    rw_pack_destroy(&pack);
    return loaded;
}

json_t *rw_publish(rw_api *api, rw_bytes bundle, const char *source, rw_consent consent) {
    return rw_api_upload(api, "deploy", RW_QUERY("source", source, RW_CONSENT_QUERY(consent)),
                         bundle);
}

void rw_publish_report(const json_t *answer, const char *verb, FILE *to, rw_arena *arena) {
    const char *game = rw_show_text(rw_get_text(answer, "game"), arena);
    const char *pack = rw_show_text(rw_get_text(answer, "pack"), arena);
    const char *old = rw_show_text(rw_get_text(answer, "old_pack"), arena);
    if (!rw_get_true(answer, "changed")) {
        fprintf(to, "%s already runs pack %s\n", game, pack);
        return;
    }
    bool replaced = *old && strcmp(old, pack) != 0;
    fprintf(to, "%s %s: version %lld, pack %s%s%s\n", verb, game, rw_get_int(answer, "version"),
            pack, replaced ? ", in place of " : "", replaced ? old : "");
    const json_t *losses = json_object_get(answer, "losses");
    for (size_t i = 0; i < json_array_size(losses); i++)
        fprintf(to, "  forced: %s\n", rw_show_json(json_array_get(losses, i), arena));
    const json_t *edits = json_object_get(answer, "discarded_edits");
    for (size_t i = 0; i < json_array_size(edits); i++)
        fprintf(to, "  discarded: the edits of %s\n",
                rw_show_json(json_array_get(edits, i), arena));
}
