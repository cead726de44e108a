#include "runtime/members.h"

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

static void note(rw_members *members, const rw_lease_holder *holder, rw_peer_event event) {
    RW_PUSH(members->changes, (rw_member_change){*holder, event});
}

bool rw_members_update(rw_members *members, rw_peer self, const rw_lease_holder *holders,
                       size_t count) {
    const rw_lease_holder *own_before = find(members->holders.items, members->holders.count, self);
    const rw_lease_holder *own = find(holders, count, self);
    bool lapsed = own_before && own && own_before->incarnation != own->incarnation;

    members->changes.count = 0;
    RW_EACH (before, members->holders)
        if (!find(holders, count, before->member.id))
            note(members, before, RW_PEER_LEFT);
    for (size_t i = 0; i < count; i++) {
        const rw_lease_holder *now = &holders[i];
        const rw_lease_holder *before =
            find(members->holders.items, members->holders.count, now->member.id);
        if (!before)
            note(members, now, RW_PEER_JOINED);
        else if (now != own && (lapsed || now->incarnation != before->incarnation))
            note(members, now, RW_PEER_GAP);
        if (now->member.draining && !(before && before->member.draining))
            note(members, now, RW_PEER_DRAINING);
    }

    members->holders.count = members->list.count = 0;
    for (size_t i = 0; i < count; i++) {
        RW_PUSH(members->holders, holders[i]);
        RW_PUSH(members->list, holders[i].member);
    }
    return lapsed;
}

void rw_members_free(rw_members *members) {
    RW_FREE(members->holders);
    RW_FREE(members->list);
    RW_FREE(members->changes);
}
