/* Puts a draft in dependency order, and refuses loops and wires whose types do not convert. */
#include "graph/draft.h"

#include "base/assert.h"

/* Places each node once all that feed it are placed, and returns how many that was. What is left
 * is in a loop, or behind one. */
static size_t place_nodes(rw_draft *draft, rw_draft_node **order) {
    RW_EACH (node, draft->nodes)
        RW_EACH (wire, (*node)->wires)
            (*wire)->to->waiting++;
    size_t placed = 0;
    RW_EACH (node, draft->nodes)
        if (!(*node)->waiting)
            order[placed++] = *node;
    for (size_t next = 0; next < placed; next++) {
        order[next]->index = (uint32_t)next;
        RW_EACH (wire, order[next]->wires)
            if (!--(*wire)->to->waiting)
                order[placed++] = (*wire)->to;
    }
    return placed;
}

static bool written_later(const rw_yaml *a, const rw_yaml *b) {
    return a->line != b->line ? a->line > b->line : a->column > b->column;
}

/* Every node with no place is fed by another such, so walking back from one ends up in a loop.
 * Returns the loop's wires, last first, and renumbers the nodes. */
static size_t find_loop(rw_draft *draft, const rw_draft_wire **loop) {
    size_t count = draft->nodes.count;
    const rw_draft_wire **feeds = RW_ARENA_NEW(&draft->arena, const rw_draft_wire *, count);
    for (size_t i = 0; i < count; i++)
        draft->nodes.items[i]->index = (uint32_t)i;
    const rw_draft_node *inside = NULL;
    RW_EACH (node, draft->nodes) {
        if (!(*node)->waiting)
            continue;
        inside = *node;
        RW_EACH (wire, (*node)->wires)
            feeds[(*wire)->to->index] = *wire;
    }
    RW_ASSERT(inside != NULL);
    for (size_t i = 0; i < count; i++)
        inside = feeds[inside->index]->from;

    size_t length = 0;
    for (const rw_draft_node *node = inside; !length || node != inside; length++) {
        loop[length] = feeds[node->index];
        node = loop[length]->from;
    }
    return length;
}

/* Blames the loop's wire that was written last, as the one that closed it. */
static void report_loop(rw_draft *draft, rw_problems *problems) {
    const rw_draft_wire **loop =
        RW_ARENA_NEW(&draft->arena, const rw_draft_wire *, draft->nodes.count);
    size_t length = find_loop(draft, loop);
    size_t closing = 0;
    for (size_t i = 1; i < length; i++)
        if (written_later(loop[i]->at, loop[closing]->at))
            closing = i;

    rw_buffer path = {0};
    rw_buffer_format(&path, "%s", loop[closing]->to->name);
    for (size_t i = 1; i <= length; i++)
        rw_buffer_format(&path, " -> %s", loop[(closing + length - i) % length]->to->name);
    rw_problem_at(problems, loop[closing]->at, "this wire closes a loop: %s", (char *)path.data);
    rw_buffer_free(&path);
}

static rw_type_set types_on(const rw_draft_wire *wire) {
    const rw_draft_node *from = wire->from;
    if (from->kind) {
        rw_type type = from->kind->outputs[wire->output].type;
        return type == RW_TYPE_NONE ? from->carried : 1U << type;
    }
    rw_type_set types = 0;
    RW_EACH (port, from->ports)
        types |= 1U << port->type;
    return types;
}

/* Every wire into the node that this one leaves has been checked already. */
static bool check_wire(const rw_draft_wire *wire, rw_problems *problems) {
    rw_type_set types = types_on(wire);
    rw_type wanted = rw_draft_wire_type(wire);
    if (wanted == RW_TYPE_NONE) {
        wire->to->carried |= types;
        return true;
    }
    for (rw_type type = RW_TYPE_BOOL; type < RW_TYPE_COUNT; type++) {
        if (!(types & 1U << type) || rw_type_converts(type, wanted))
            continue;
        rw_problem_at(problems, wire->at, "%s gives %s, which does not convert to the %s of %s",
                      wire->from_text, rw_type_names[type], rw_type_names[wanted], wire->to_text);
        return false;
    }
    return true;
}

bool rw_draft_check(rw_draft *draft, rw_problems *problems) {
    size_t count = draft->nodes.count;
    rw_draft_node **order = RW_ARENA_NEW(&draft->arena, rw_draft_node *, count);
    size_t placed = place_nodes(draft, order);
    bool valid = true;
    for (size_t i = 0; i < placed; i++)
        RW_EACH (wire, order[i]->wires)
            valid &= check_wire(*wire, problems);
    if (placed < count) {
        report_loop(draft, problems);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        draft->nodes.items[i] = order[i];
    return valid;
}
