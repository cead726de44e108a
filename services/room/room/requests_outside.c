#include "room/requests_outside.h"

#include "links/outbox_arguments.h"
#include "rules/rules.h"
#include "script/hooks.h"
#include "wire/wire.h"

#define REFUSAL(name, message) ((rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_##name, message})
#define FINISHED "the room is finished"
#define BUSY "its scripts have spent this flush's budget"

static rw_result run(rw_players *players, const rw_bound_command *command, const char *from) {
    rw_room_counts *counts = &players->scene->env->counts;
    rw_result result = rw_rules_run(players, command->def, NULL, from, command->arguments);
    counts->commands++;
    counts->commands_rejected += result.outcome != RW_CLIENT__OUTCOME__OUTCOME_DONE;
    return result;
}

/* Returns NULL, or else why the message does not fit the room's pack. */
static const char *bind_letter(const rw_scene *scene, const RwBus__Letter *letter,
                               rw_bound_command *command) {
    rw_arena *arena = &scene->env->scratch;
    const RwStore__Arguments *named =
        rw_wire_decode(&rw_store__arguments__descriptor, rw_wire_bytes(letter->arguments), arena);
    return named ? rw_outbox_bind(scene->kind, letter->command, named, arena, command)
                 : "its arguments cannot be decoded";
}

/* Returns NULL, or else why the message had no effect. */
static const char *run_letter(rw_players *players, const rw_bound_command *command,
                              const char *from) {
    rw_result result = run(players, command, from);
    if (result.outcome == RW_CLIENT__OUTCOME__OUTCOME_DONE)
        return NULL;
    return result.message ? result.message : "the command rejected it";
}

/* Rooms do not all move to a new version at once, so a message from another version that does not
 * fit is left with its sender: it may fit later. */
static rw_refusal take_letter(rw_players *players, const RwBus__Mail *mail,
                              const RwBus__Letter *letter) {
    rw_scene *scene = players->scene;
    if (rw_ledger_has_letter(scene, mail->origin, letter->sequence))
        return (rw_refusal){0};
    if (rw_hooks_busy(scene))
        return REFUSAL(UNAVAILABLE, BUSY);
    rw_bound_command command;
    const char *problem = players->finished ? FINISHED : bind_letter(scene, letter, &command);
    if (problem && !players->finished && strcmp(mail->pack, scene->pack->hash) != 0)
        return REFUSAL(UNAVAILABLE,
                       rw_arena_format(&scene->env->scratch,
                                       "the receiver runs another version, in which %s", problem));
    if (!rw_ledger_note_letter(scene, mail->origin, letter->sequence, letter->created_ms))
        problem = "it is too old to tell whether it has been applied";
    if (!problem)
        problem = run_letter(players, &command, mail->from);
    if (problem)
        RW_LOG_WARN("message_rejected", RW_ROOM_FIELDS(scene), RW_TEXT("from", mail->from),
                    RW_TEXT("command", letter->command), RW_TEXT("reason", problem));
    return (rw_refusal){0};
}

static rw_refusal take_mail(rw_players *players, const RwBus__Mail *mail) {
    if (!rw_ledger_admit_sender(players->scene, mail->origin))
        return REFUSAL(UNAVAILABLE, "too many other rooms have sent to it of late");
    rw_refusal refusal = {0};
    for (size_t i = 0; i < mail->n_letters && !refusal.code; i++)
        refusal = take_letter(players, mail, mail->letters[i]);
    return refusal;
}

static rw_refusal apply_command(rw_players *players, const RwBus__BackendCommand *asked,
                                uint64_t content, RwBus__RoomAnswer *answer) {
    rw_scene *scene = players->scene;
    rw_arena *arena = &scene->env->scratch;
    if (players->finished)
        return REFUSAL(WRONG_STATE, FINISHED);
    rw_bound_command command;
    const char *problem =
        rw_outbox_bind_json(scene->kind, asked->command, asked->arguments, arena, &command);
    if (problem)
        return REFUSAL(INVALID, problem);
    if (rw_hooks_busy(scene))
        return REFUSAL(UNAVAILABLE, BUSY);
    if (!rw_ledger_admit_result(scene))
        return REFUSAL(UNAVAILABLE, "it has had too many commands of late");
    rw_result result = run(players, &command, NULL);
    answer->reply = rw_wire_new(&rw_client__reply__descriptor, arena);
    answer->reply->outcome = result.outcome;
    answer->reply->message = result.message ? result.message : "";
    answer->reply->value = rw_value_to_wire(result.value, arena);
    rw_ledger_note_result(scene, asked->key, content, answer->reply);
    return (rw_refusal){0};
}

static rw_refusal take_command(rw_players *players, const RwBus__BackendCommand *asked,
                               RwBus__RoomAnswer *answer) {
    rw_arena *arena = &players->scene->env->scratch;
    uint64_t content = rw_bytes_hash(
        rw_bytes_of_text(rw_arena_format(arena, "%s %s", asked->command, asked->arguments)));
    const RwStore__LedgerResult *stored = rw_ledger_result(players->scene, asked->key);
    if (!stored)
        return apply_command(players, asked, content, answer);
    if (stored->content != content)
        return REFUSAL(FORBIDDEN, "that key was used with another command or other arguments");
    answer->reply =
        rw_wire_decode(&rw_client__reply__descriptor, rw_wire_bytes(stored->reply), arena);
    answer->repeated = true;
    return (rw_refusal){0};
}

static rw_refusal take(rw_players *players, const RwBus__RoomRequest *request,
                       RwBus__RoomAnswer *answer) {
    const rw_scene *scene = players->scene;
    if (request->create && strcmp(request->create->kind, scene->kind->name) != 0)
        return REFUSAL(INVALID,
                       rw_arena_format(&scene->env->scratch, "the room is of the kind %s, not %s",
                                       scene->kind->name, request->create->kind));
    return request->body_case == RW_BUS__ROOM_REQUEST__BODY_MAIL
               ? take_mail(players, request->mail)
               : take_command(players, request->command, answer);
}

/* Repeats and refusals wait as well, since what they rest on may not be saved yet either. */
void rw_requests_take_outside(rw_players *players, const rw_arrival *arrival,
                              const RwBus__RoomRequest *request) {
    rw_scene *scene = players->scene;
    if (!rw_ledger_can_hold(scene, arrival->peer, arrival->a))
        return;
    RwBus__RoomAnswer answer = RW_BUS__ROOM_ANSWER__INIT;
    rw_refusal refusal = take(players, request, &answer);
    RwClient__Error error = RW_CLIENT__ERROR__INIT;
    error.code = refusal.code;
    error.message = refusal.message;
    answer.error = refusal.code ? &error : NULL;
    answer.epoch = scene->epoch;
    rw_ledger_hold(scene, arrival->peer, arrival->a, &answer.base);
}
