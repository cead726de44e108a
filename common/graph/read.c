/* From a graph file to a draft: its nodes, and the ports that its wires name. */
#include "graph/draft.h"

#include "base/dict.h"

#define RADIUS_M_MIN 0.001
#define RADIUS_M_MAX 1e6

/* An entry under `nodes`. */
typedef struct {
    const char *name;
    bool broken;         /* it has been reported, so its wires need not be */
    rw_draft_node *node; /* NULL for an object */
    rw_address address;
    rw_object_ports ports;
    rw_dict inputs, outputs; /* the nodes of the object's wired ports, by name */
} entry;

typedef struct {
    rw_draft *draft;
    const rw_objects *objects;
    rw_problems *problems;
    rw_dict entries;
    RW_VEC(const char *) names;
} reader;

/* One end of a wire, in parts that each know their place in the file. */
typedef struct {
    rw_yaml node, port;
    bool is_output;
} wire_end;

static rw_draft_node *add_node(rw_draft *draft, const char *name) {
    rw_draft_node *node = RW_ARENA_NEW(&draft->arena, rw_draft_node, 1);
    node->name = name;
    RW_PUSH(draft->nodes, node);
    return node;
}

static bool read_object(reader *self, const rw_yaml *map, entry *object) {
    static const char *const keys[] = {"kind", "name", "tag", "within", "instigator", NULL};
    rw_problems *problems = self->problems;
    size_t known = problems->count;
    rw_yaml_keys(map, keys, problems);
    const rw_yaml *name = rw_yaml_get(map, "name");
    const rw_yaml *tag = rw_yaml_get(map, "tag");
    const rw_yaml *within = rw_yaml_get(map, "within");
    bool instigator = false;
    rw_address *address = &object->address;
    address->name = "";
    rw_yaml_bool(rw_yaml_get(map, "instigator"), &instigator, problems);
    rw_yaml_name(name ? name : tag, &address->name, problems);
    rw_yaml_float(within, RADIUS_M_MIN, RADIUS_M_MAX, &address->radius_m, problems);
    if (problems->count > known)
        return false;

    if ((name != NULL) + (tag != NULL) + instigator != 1) {
        rw_problem_at(problems, map, "an object needs exactly one of name, tag and instigator");
        return false;
    }
    if (within && !tag) {
        rw_problem_at(problems, within->key, "within goes only with a tag");
        return false;
    }
    if (tag)
        address->kind = within ? RW_ADDRESS_NEARBY : RW_ADDRESS_TAG;
    else
        address->kind = name ? RW_ADDRESS_OBJECT : RW_ADDRESS_INSTIGATOR;
    const rw_yaml *at = tag ? tag : name;
    return self->objects->ports(self->objects->user, *address, at ? at : map, &object->ports,
                                problems);
}

/* The index is rw_node_kind_count for an object. */
static bool read_kind(reader *self, const rw_yaml *map, size_t *index) {
    const char **names = RW_ARENA_NEW(&self->draft->arena, const char *, rw_node_kind_count + 1);
    for (size_t i = 0; i < rw_node_kind_count; i++)
        names[i] = rw_node_kinds[i].name;
    names[rw_node_kind_count] = "object";
    return rw_yaml_expect(map, RW_YAML_MAP, self->problems) &&
           rw_yaml_choice(rw_yaml_require(map, "kind", self->problems), "node kind", names,
                          rw_node_kind_count + 1, index, self->problems);
}

static void read_node(reader *self, const rw_yaml *map) {
    entry *added = RW_ARENA_NEW(&self->draft->arena, entry, 1);
    if (!rw_yaml_name(map->key, &added->name, self->problems))
        return;
    rw_dict_put(&self->entries, added->name, added);
    RW_PUSH(self->names, added->name);

    size_t kind;
    if (!read_kind(self, map, &kind)) {
        added->broken = true;
    } else if (kind == rw_node_kind_count) {
        added->broken = !read_object(self, map, added);
    } else {
        rw_yaml_keys(map, (const char *const[]){"kind", NULL}, self->problems);
        added->node = add_node(self->draft, added->name);
        added->node->kind = &rw_node_kinds[kind];
    }
}

/* The part of a scalar from `start` up to `end`, without the spaces around it. */
static rw_yaml slice(reader *self, const rw_yaml *whole, const char *start, const char *end) {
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

static bool split_end(reader *self, const rw_yaml *text, bool is_output, wire_end *end) {
    const char *dot = strchr(text->text, '.');
    if (!dot) {
        rw_problem_at(self->problems, text, "expected node.port, not \"%s\"", text->text);
        return false;
    }
    *end = (wire_end){slice(self, text, text->text, dot),
                      slice(self, text, dot + 1, dot + strlen(dot)), is_output};
    return true;
}

static void report_no_port(reader *self, const entry *owner, const wire_end *end) {
    rw_buffer list = {0};
    rw_dict listed = {0};
    if (owner->node) {
        const rw_node_kind *kind = owner->node->kind;
        for (const rw_node_port *port = end->is_output ? kind->outputs : kind->inputs; port->name;
             port++)
            rw_buffer_format(&list, "%s%s", list.length ? ", " : "", port->name);
    }
    RW_EACH (port, owner->ports) {
        if (port->is_output != end->is_output || rw_dict_get(&listed, port->name))
            continue;
        rw_dict_put(&listed, port->name, port);
        rw_buffer_format(&list, "%s%s", list.length ? ", " : "", port->name);
    }
    rw_problem_at(self->problems, &end->port, "\"%s\" has no %s \"%s\"; it has %s", owner->name,
                  end->is_output ? "output" : "input", end->port.text,
                  list.length ? (const char *)list.data : "none");
    rw_dict_free(&listed);
    rw_buffer_free(&list);
}

/* Returns NULL, or else why a wire cannot use this port. */
static const char *port_fault(const rw_draft_node *node) {
    rw_address_kind address = node->address.kind;
    RW_EACH (port, node->ports) {
        if (port->type == RW_TYPE_TEXT || port->type == RW_TYPE_LIST)
            return "wires carry neither text nor lists";
        if (port->is_output && (address == RW_ADDRESS_NEARBY || address == RW_ADDRESS_INSTIGATOR))
            return "within and instigator choose who receives a signal, so they have no outputs";
        if (!port->is_output && port->type != node->ports.items[0].type)
            return "the prefabs with this tag give that input different types";
    }
    return NULL;
}

static rw_draft_node *object_port(reader *self, entry *object, const wire_end *end) {
    rw_dict *wired = end->is_output ? &object->outputs : &object->inputs;
    rw_draft_node *node = rw_dict_get(wired, end->port.text);
    if (!node) {
        node = add_node(self->draft, object->name);
        node->address = object->address;
        RW_EACH (port, object->ports)
            if (port->is_output == end->is_output && strcmp(port->name, end->port.text) == 0)
                RW_PUSH(node->ports, *port);
        rw_dict_put(wired, end->port.text, node);
    }
    const char *fault = port_fault(node);
    if (fault)
        rw_problem_at(self->problems, &end->port, "%s.%s cannot be wired: %s", object->name,
                      end->port.text, fault);
    else if (!node->ports.count)
        report_no_port(self, object, end);
    return node->ports.count && !fault ? node : NULL;
}

/* NULL if the text names no port. */
static rw_draft_node *read_end(reader *self, const rw_yaml *text, bool is_output, uint32_t *port) {
    wire_end end;
    if (!split_end(self, text, is_output, &end))
        return NULL;
    entry *owner = rw_dict_get(&self->entries, end.node.text);
    if (!owner)
        rw_problem_unknown(self->problems, &end.node, "node", self->names.items, self->names.count);
    if (!owner || owner->broken)
        return NULL;
    if (!owner->node)
        return object_port(self, owner, &end);
    const rw_node_kind *kind = owner->node->kind;
    if (rw_node_port_find(is_output ? kind->outputs : kind->inputs, end.port.text, port))
        return owner->node;
    report_no_port(self, owner, &end);
    return NULL;
}

static void add_wire(reader *self, const rw_draft_wire *wire) {
    RW_EACH (each, wire->from->wires) {
        const rw_draft_wire *other = *each;
        if (other->to == wire->to && other->input == wire->input && other->output == wire->output) {
            rw_problem_at(self->problems, wire->at, "this wire repeats the one on line %u",
                          other->at->line);
            return;
        }
    }
    RW_PUSH(wire->from->wires, wire);
    self->draft->wire_count++;
}

static void read_wire(reader *self, const rw_yaml *line) {
    const char *arrow = strstr(line->text, "->");
    if (!arrow || strstr(arrow + 2, "->")) {
        rw_problem_at(self->problems, line, "a wire is written as node.output -> node.input");
        return;
    }
    rw_yaml from = slice(self, line, line->text, arrow);
    rw_yaml to = slice(self, line, arrow + 2, arrow + strlen(arrow));
    rw_draft_wire *wire = RW_ARENA_NEW(&self->draft->arena, rw_draft_wire, 1);
    *wire = (rw_draft_wire){.at = line, .from_text = from.text, .to_text = to.text};
    wire->from = read_end(self, &from, true, &wire->output);
    wire->to = read_end(self, &to, false, &wire->input);
    if (wire->from && wire->to)
        add_wire(self, wire);
}

static bool fits(reader *self, const rw_yaml *at, size_t count, size_t max, const char *what) {
    if (count > max)
        rw_problem_at(self->problems, at, "a graph may have at most %zu %s, and this has %zu", max,
                      what, count);
    return count <= max;
}

static void read_file(reader *self, const rw_yaml *root) {
    static const char *const keys[] = {"format", "nodes", "wires", NULL};
    rw_problems *problems = self->problems;
    if (!rw_yaml_keys(root, keys, problems))
        return;
    int64_t format;
    rw_yaml_int(rw_yaml_require(root, "format", problems), 1, 1, &format, problems);

    const rw_yaml *nodes = rw_yaml_require(root, "nodes", problems);
    if (!rw_yaml_expect(nodes, RW_YAML_MAP, problems) ||
        !fits(self, nodes, nodes->count, RW_GRAPH_NODES_MAX, "nodes"))
        return;
    RW_EACH (node, *nodes)
        read_node(self, node);

    const rw_yaml *wires = rw_yaml_get(root, "wires");
    if (!rw_yaml_expect(wires, RW_YAML_LIST, problems) ||
        !fits(self, wires, wires->count, RW_GRAPH_WIRES_MAX, "wires"))
        return;
    RW_EACH (wire, *wires)
        read_wire(self, wire);
    fits(self, nodes, self->draft->nodes.count, RW_GRAPH_NODES_MAX,
         "nodes, counting each wired port of an object");
}

bool rw_draft_read(rw_draft *draft, const rw_yaml *root, const rw_objects *objects,
                   rw_problems *problems) {
    size_t known = problems->count;
    reader self = {draft, objects, problems};
    read_file(&self, root);

    rw_dict cursor = self.entries;
    for (entry *each; (each = rw_dict_next(&cursor));) {
        RW_FREE(each->ports);
        rw_dict_free(&each->inputs);
        rw_dict_free(&each->outputs);
    }
    rw_dict_free(&self.entries);
    RW_FREE(self.names);
    return problems->count == known;
}
