#include "runtime/roster.h"

static const rw_lease_holder *find(const rw_lease_holder *holders, size_t count, rw_peer id) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (holders[middle].member.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && holders[low].member.id == id ? &holders[low] : NULL;
}

static void note(rw_roster *roster, const rw_lease_holder *holder, rw_peer_event event) {
    RW_PUSH(roster->changes, (rw_roster_change){*holder, event});
}

bool rw_roster_update(rw_roster *roster, rw_peer self, const rw_lease_holder *holders,
                      size_t count) {
    const rw_lease_holder *own_before = find(roster->holders.items, roster->holders.count, self);
    const rw_lease_holder *own = find(holders, count, self);
    bool lapsed = own_before && own && own_before->incarnation != own->incarnation;

    roster->changes.count = 0;
    RW_EACH (before, roster->holders)
        if (!find(holders, count, before->member.id))
            note(roster, before, RW_PEER_LEFT);
    for (size_t i = 0; i < count; i++) {
        const rw_lease_holder *now = &holders[i];
        const rw_lease_holder *before =
            find(roster->holders.items, roster->holders.count, now->member.id);
        if (!before)
            note(roster, now, RW_PEER_JOINED);
        else if (now != own && (lapsed || now->incarnation != before->incarnation))
            note(roster, now, RW_PEER_GAP);
        if (now->member.draining && !(before && before->member.draining))
            note(roster, now, RW_PEER_DRAINING);
    }

    roster->holders.count = roster->members.count = 0;
    for (size_t i = 0; i < count; i++) {
        RW_PUSH(roster->holders, holders[i]);
        RW_PUSH(roster->members, holders[i].member);
    }
    return lapsed;
}

void rw_roster_free(rw_roster *roster) {
    RW_FREE(roster->holders);
    RW_FREE(roster->members);
    RW_FREE(roster->changes);
}
