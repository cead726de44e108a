/* Reads the wires of a graph file, and finds the ports that they name. */
#include "graph/file.h"

/* One end of a wire, in parts that each know their place in the file. */
typedef struct {
    rw_yaml node, port;
    bool is_output;
} wire_end;

/* The part of a scalar from `start` up to `end`, without the spaces around it. */
static rw_yaml slice(rw_graph_reading *self, const rw_yaml *whole, const char *start,
                     const char *end) {
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    rw_yaml part = *whole;
    part.text = rw_arena_copy(&self->draft->arena, start, (size_t)(end - start));
    part.quoted = false;
    part.column += whole->quoted;
    for (const char *byte = whole->text; byte < start; byte++)
        part.column += (*byte & 0xc0) != 0x80; /* columns count characters */
    return part;
}

static bool split_end(rw_graph_reading *self, const rw_yaml *text, bool is_output, wire_end *end) {
    const char *dot = strchr(text->text, '.');
    if (!dot) {
        rw_problem_at(self->draft->problems, text, "expected node.port, not \"%s\"", text->text);
        return false;
    }
    *end = (wire_end){slice(self, text, text->text, dot),
                      slice(self, text, dot + 1, dot + strlen(dot)), is_output};
    return true;
}

static void list_port(const char *name, rw_dict *listed, rw_buffer *list) {
    if (rw_dict_get(listed, name))
        return;
    rw_dict_put(listed, name, list);
    rw_buffer_format(list, "%s%s", list->length ? ", " : "", name);
}

static void report_no_port(rw_graph_reading *self, const rw_file_entry *owner,
                           const wire_end *end) {
    rw_buffer list = {0};
    rw_dict listed = {0};
    const rw_node_kind *kind = owner->node->kind;
    for (const rw_node_port *port = end->is_output ? kind->outputs : kind->inputs; port->name;
         port++)
        list_port(port->name, &listed, &list);
    RW_EACH (port, owner->ports)
        if (port->is_output == end->is_output)
            list_port(port->name, &listed, &list);
    rw_dict cursor = end->is_output ? owner->outputs : owner->inputs;
    for (const rw_draft_node *node; (node = rw_dict_next(&cursor));)
        if (!node->ports.count)
            list_port(strrchr(node->name, '/') + 1, &listed, &list);
    rw_problem_at(self->draft->problems, &end->port, "\"%s\" has no %s \"%s\"; it has %s",
                  owner->name, end->is_output ? "output" : "input", end->port.text,
                  list.length ? (const char *)list.data : "none");
    rw_dict_free(&listed);
    rw_buffer_free(&list);
}

/* Returns NULL, or else why a wire cannot use this port, which is listed once for each prefab. */
static const char *port_fault(rw_address_kind address, const rw_object_ports *ports) {
    RW_EACH (port, *ports) {
        const rw_object_port *first = &ports->items[0];
        if (!rw_type_on_wires(port->type))
            return "wires carry neither text nor lists";
        if (port->is_output && (address == RW_ADDRESS_NEARBY || address == RW_ADDRESS_INSTIGATOR))
            return "within and instigator choose who receives a signal, so they have no outputs";
        if (!port->is_output && port->type != first->type)
            return "the prefabs with this tag give that input different types";
        if (port->trigger != first->trigger)
            return "it is a trigger in only some of the prefabs with this tag";
        if (port->pulse != first->pulse)
            return "it is a pulse in only some of the prefabs with this tag";
    }
    return NULL;
}

/* The node takes over the ports. */
static rw_draft_node *add_port_node(rw_draft *draft, const rw_draft_node *object,
                                    rw_object_ports ports) {
    const rw_object_port *first = &ports.items[0];
    rw_draft_node *node = RW_ARENA_NEW(&draft->arena, rw_draft_node, 1);
    *node = *object;
    node->ports = ports;
    node->key = rw_arena_format(&draft->arena, "%s%c%s", object->name, first->is_output ? '>' : '<',
                                first->name);
    if (first->is_output) {
        RW_EACH (port, ports)
            node->carried |= 1U << port->type;
        rw_type type = node->carried == 1U << first->type ? first->type : RW_TYPE_ANY;
        node->outputs[0] = (rw_node_port){first->name, type, .pulse = first->pulse};
    } else {
        node->inputs[0] = (rw_node_port){first->name, first->type, first->trigger,
                                         .fallback = rw_value_zero(first->type)};
        node->effect = (rw_effect){RW_EFFECT_DELIVER, object->address, first->name};
    }
    RW_PUSH(draft->nodes, node);
    return node;
}

/* A subgraph's port, or an object's, which becomes a node when it is first wired. */
static rw_draft_node *port_node(rw_graph_reading *self, rw_file_entry *owner, const wire_end *end) {
    rw_dict *known = end->is_output ? &owner->outputs : &owner->inputs;
    rw_draft_node *node = rw_dict_get(known, end->port.text);
    if (node)
        return node;
    rw_object_ports ports = {0};
    RW_EACH (port, owner->ports)
        if (port->is_output == end->is_output && strcmp(port->name, end->port.text) == 0)
            RW_PUSH(ports, *port);
    if (!ports.count) {
        report_no_port(self, owner, end);
        return NULL;
    }
    const char *fault = port_fault(owner->node->address.kind, &ports);
    if (fault) {
        rw_problem_at(self->draft->problems, &end->port, "%s.%s cannot be wired: %s", owner->name,
                      end->port.text, fault);
        RW_FREE(ports);
        return NULL;
    }
    node = add_port_node(self->draft, owner->node, ports);
    rw_dict_put(known, end->port.text, node);
    return node;
}

/* NULL if the text names no port. */
static rw_draft_node *read_end(rw_graph_reading *self, const rw_yaml *text, bool is_output,
                               uint32_t *port) {
    wire_end end;
    if (!split_end(self, text, is_output, &end))
        return NULL;
    rw_file_entry *owner = rw_dict_get(&self->entries, end.node.text);
    if (!owner)
        rw_problem_unknown(self->draft->problems, &end.node, "node", self->names.items,
                           self->names.count);
    if (!owner || owner->broken)
        return NULL;
    const rw_node_kind *kind = owner->node->kind;
    if (rw_node_port_find(is_output ? kind->outputs : kind->inputs, end.port.text, port))
        return owner->node;
    *port = 0;
    return port_node(self, owner, &end);
}

static void add_wire(rw_graph_reading *self, const rw_draft_wire *wire) {
    RW_EACH (each, wire->from->wires) {
        const rw_draft_wire *other = *each;
        if (other->to == wire->to && other->input == wire->input && other->output == wire->output) {
            rw_problem_at(self->draft->problems, wire->at, "this wire repeats the one on line %u",
                          other->at->line);
            return;
        }
    }
    RW_PUSH(wire->from->wires, wire);
}

void rw_graph_read_wire(rw_graph_reading *self, const rw_yaml *line) {
    const char *arrow = strstr(line->text, "->");
    if (!arrow || strstr(arrow + 2, "->")) {
        rw_problem_at(self->draft->problems, line,
                      "a wire is written as node.output -> node.input");
        return;
    }
    rw_yaml from = slice(self, line, line->text, arrow);
    rw_yaml to = slice(self, line, arrow + 2, arrow + strlen(arrow));
    rw_draft_wire *wire = RW_ARENA_NEW(&self->draft->arena, rw_draft_wire, 1);
    *wire = (rw_draft_wire){line, self->depth, from.text, to.text};
    wire->from = read_end(self, &from, true, &wire->output);
    wire->to = read_end(self, &to, false, &wire->input);
    if (wire->from && wire->to)
        add_wire(self, wire);
}
