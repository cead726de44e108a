/* Puts a draft in dependency order, and refuses loops and wires whose types do not convert. */
#include "graph/draft.h"

#include "base/assert.h"

/* What leaves a waiting node is a new signal, so its wires bear on no order and close no loop. */
static bool orders(const rw_draft_wire *wire) {
    return !wire->from->kind->waits;
}

/* Places each node once all that feed it are placed, and returns how many that was. What is left
 * is in a loop, or behind one. */
static size_t place_nodes(rw_draft *draft, rw_draft_node **order) {
    RW_EACH (node, draft->nodes)
        RW_EACH (wire, (*node)->wires)
            (*wire)->to->waiting += orders(*wire);
    size_t placed = 0;
    RW_EACH (node, draft->nodes)
        if (!(*node)->waiting)
            order[placed++] = *node;
    for (size_t next = 0; next < placed; next++) {
        order[next]->index = (uint32_t)next;
        RW_EACH (wire, order[next]->wires)
            if (orders(*wire) && !--(*wire)->to->waiting)
                order[placed++] = (*wire)->to;
    }
    return placed;
}

/* A file's own wires count as later than those of its subgraphs. */
static bool written_later(const rw_draft_wire *a, const rw_draft_wire *b) {
    if (a->depth != b->depth)
        return a->depth < b->depth;
    return a->at->line != b->at->line ? a->at->line > b->at->line : a->at->column > b->at->column;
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
            if (orders(*wire))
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
static void report_loop(rw_draft *draft) {
    const rw_draft_wire **loop =
        RW_ARENA_NEW(&draft->arena, const rw_draft_wire *, draft->nodes.count);
    size_t length = find_loop(draft, loop);
    size_t closing = 0;
    for (size_t i = 1; i < length; i++)
        if (written_later(loop[i], loop[closing]))
            closing = i;

    rw_buffer path = {0};
    rw_buffer_format(&path, "%s", loop[closing]->to->name);
    for (size_t i = 1; i <= length; i++)
        rw_buffer_format(&path, " -> %s", loop[(closing + length - i) % length]->to->name);
    rw_problem_at(draft->problems, loop[closing]->at, "this wire closes a loop: %s",
                  (char *)path.data);
    rw_buffer_free(&path);
}

static rw_type_set types_on(const rw_draft_wire *wire) {
    rw_type type = wire->from->outputs[wire->output].type;
    return type == RW_TYPE_ANY ? wire->from->carried : 1U << type;
}

/* The defaults of untyped inputs, and untyped parameters, may be passed on too. */
static void carry_own_values(rw_draft_node *node) {
    for (const rw_node_port *input = node->inputs; input->name; input++)
        if (input->type == RW_TYPE_ANY)
            node->carried |= 1U << input->fallback.type;
    const rw_node_param *params = node->kind->params;
    for (size_t i = 0; params[i].name; i++)
        if (params[i].kind == RW_PARAM_VALUE && params[i].type == RW_TYPE_ANY)
            node->carried |= 1U << node->params[i].type;
}

/* Spreads types through untyped ports until none is new, since wires may lead back. */
static void carry_types(rw_draft *draft) {
    RW_VEC(rw_draft_node *) changed = {0};
    RW_EACH (node, draft->nodes) {
        carry_own_values(*node);
        RW_PUSH(changed, *node);
    }
    while (changed.count) {
        const rw_draft_node *node = RW_POP(changed);
        RW_EACH (wire, node->wires) {
            rw_draft_node *to = (*wire)->to;
            if (to->inputs[(*wire)->input].type != RW_TYPE_ANY || !(types_on(*wire) & ~to->carried))
                continue;
            to->carried |= types_on(*wire);
            RW_PUSH(changed, to);
        }
    }
    RW_FREE(changed);
}

static bool check_wire(const rw_draft_wire *wire, rw_problems *problems) {
    rw_type_set types = types_on(wire);
    rw_type wanted = wire->to->inputs[wire->input].type;
    for (rw_type type = RW_TYPE_BOOL; wanted != RW_TYPE_ANY && type < RW_TYPE_COUNT; type++) {
        if (!(types & 1U << type) || rw_type_converts(type, wanted))
            continue;
        rw_problem_at(problems, wire->at, "%s gives %s, which does not convert to the %s of %s",
                      wire->from_text, rw_type_names[type], rw_type_names[wanted], wire->to_text);
        return false;
    }
    return true;
}

/* The default of a graph's own port becomes that of the inputs that are wired to it. */
static void hand_on_default(const rw_draft_node *port) {
    rw_value value = port->inputs[0].fallback;
    if (!value.type || !(rw_draft_is(port, RW_NODE_INPUT) || rw_draft_is(port, RW_NODE_OUTPUT)))
        return;
    RW_EACH (wire, port->wires) {
        rw_node_port *input = &(*wire)->to->inputs[(*wire)->input];
        if (!(*wire)->to->effect.kind)
            input->fallback = input->type ? rw_value_convert(value, input->type) : value;
    }
}

bool rw_draft_check(rw_draft *draft) {
    carry_types(draft);
    bool valid = true;
    RW_EACH (node, draft->nodes)
        RW_EACH (wire, (*node)->wires)
            valid &= check_wire(*wire, draft->problems);

    size_t count = draft->nodes.count;
    rw_draft_node **order = RW_ARENA_NEW(&draft->arena, rw_draft_node *, count);
    if (place_nodes(draft, order) < count) {
        report_loop(draft);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        draft->nodes.items[i] = order[i];
        hand_on_default(order[i]);
    }
    return valid;
}
