/* Builds the tree from libyaml's events. libyaml itself accepts duplicate keys, any depth and
 * aliases that multiply without end, so the limits are kept here. */
#include "yaml/yaml.h"

#include "base/assert.h"
#include "base/dict.h"

#include <utf8proc.h>
#include <yaml.h>

enum {
    TEXT_BYTES_PER_NODE = 64, /* long text weighs more, or aliases could multiply it freely */
};

typedef RW_VEC(rw_yaml) node_list;

typedef struct {
    rw_yaml node;
    size_t weight;   /* nodes, with aliases expanded */
    unsigned height; /* levels, likewise */
} subtree;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    rw_bytes text; /* UTF-8 */
    rw_dict anchors;
    size_t weight;
    size_t duplicates; /* the problems that leave the tree fit to read */
    rw_arena *arena;
    rw_problems *problems;
} builder;

static rw_yaml node_at(const builder *b, yaml_mark_t mark) {
    return (rw_yaml){.file = b->file,
                     .line = (uint32_t)mark.line + 1,
                     .column = (uint32_t)mark.column + 1,
                     .text = ""};
}

static bool ends_line(rw_bytes text, size_t at) {
    return text.data[at] == '\n' ||
           (text.data[at] == '\r' && (at + 1 == text.length || text.data[at + 1] != '\n'));
}

static rw_yaml node_at_byte(const builder *b, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t at = 0; at < RW_MIN(offset, b->text.length); at++) {
        mark.column += (b->text.data[at] & 0xc0) != 0x80;
        if (ends_line(b->text, at))
            mark = (yaml_mark_t){.line = mark.line + 1};
    }
    return node_at(b, mark);
}

/* Without its ending. Empty beyond the last line. */
static rw_bytes line_at(const builder *b, size_t index) {
    size_t start = 0;
    for (size_t line = 0; start < b->text.length && line < index; start++)
        line += ends_line(b->text, start);
    size_t end = start;
    while (end < b->text.length && !ends_line(b->text, end))
        end++;
    return (rw_bytes){b->text.data + start, end - start};
}

/* The first byte of the character in a column, or 0 beyond the line's end. */
static uint8_t byte_in_column(rw_bytes line, size_t column) {
    for (size_t at = 0; at < line.length; at++)
        if ((line.data[at] & 0xc0) != 0x80 && column-- == 0)
            return line.data[at];
    return 0;
}

/* Pasted text brings them, and the parser may stumble only on the next line. Counts from 1, or 0.
 */
static size_t no_break_space_near(const builder *b, size_t line_index) {
    for (size_t index = line_index ? line_index - 1 : 0; index <= line_index; index++) {
        rw_bytes line = line_at(b, index);
        if (memmem(line.data, line.length, "\xc2\xa0", 2))
            return index + 1;
    }
    return 0;
}

static void report_syntax(builder *b) {
    const yaml_parser_t *parser = &b->parser;
    RW_ASSERT(parser->error != YAML_MEMORY_ERROR);
    if (parser->error == YAML_READER_ERROR) {
        rw_yaml at = node_at_byte(b, parser->problem_offset);
        rw_problem_at(b->problems, &at, "this is not UTF-8 text (%s); save the file as UTF-8",
                      parser->problem);
        return;
    }
    rw_yaml at = node_at(b, parser->problem_mark);
    rw_bytes line = line_at(b, parser->problem_mark.line);
    uint8_t culprit = byte_in_column(line, parser->problem_mark.column);
    size_t suspect = no_break_space_near(b, parser->problem_mark.line);
    if (suspect)
        rw_problem_at(
            b->problems, &at,
            "%s; line %zu has a no-break space (U+00A0), which YAML does not take for a space",
            parser->problem, suspect);
    else if (culprit == '`' || culprit == '@')
        rw_problem_at(b->problems, &at, "\"%c\" cannot start a value; remove it, or use quotes",
                      culprit);
    else if (culprit == '\t')
        rw_problem_at(b->problems, &at, "YAML does not allow a tab here; indent with spaces");
    else if (parser->context)
        rw_problem_at(b->problems, &at, "%s (%s from line %zu)", parser->problem, parser->context,
                      parser->context_mark.line + 1);
    else
        rw_problem_at(b->problems, &at, "%s; check the indentation, and quote text with a colon",
                      parser->problem);
}

static bool advance(builder *b) {
    yaml_event_delete(&b->event);
    if (yaml_parser_parse(&b->parser, &b->event))
        return true;
    report_syntax(b);
    return false;
}

static bool refuse(builder *b, const char *message) {
    rw_yaml at = node_at(b, b->event.start_mark);
    rw_problem_at(b->problems, &at, "%s", message);
    return false;
}

static bool within_limits(builder *b, size_t more_weight, unsigned depth) {
    b->weight += more_weight;
    if (b->weight > RW_YAML_NODES_MAX)
        return refuse(b, rw_arena_format(b->arena,
                                         "the file holds more than %d values, counting what its "
                                         "aliases repeat",
                                         RW_YAML_NODES_MAX));
    if (depth > RW_YAML_DEPTH_MAX)
        return refuse(b, rw_arena_format(b->arena, "values are nested more than %d levels deep",
                                         RW_YAML_DEPTH_MAX));
    return true;
}

static bool is_merge(const rw_yaml *key) {
    return !key->quoted && strcmp(key->text, "<<") == 0;
}

/* `<<: *base` adds the keys that the map does not set itself. Of several bases, the first wins. */
static void merge(builder *b, const rw_yaml *bases, rw_dict *keys, node_list *items) {
    bool several = bases->kind == RW_YAML_LIST;
    for (size_t i = 0; i < (several ? bases->count : 1); i++) {
        const rw_yaml *base = several ? &bases->items[i] : bases;
        if (!rw_yaml_expect(base, RW_YAML_MAP, b->problems))
            continue;
        RW_EACH (item, *base) {
            if (rw_dict_get(keys, item->key->text))
                continue;
            rw_dict_put(keys, item->key->text, (void *)item->key);
            RW_PUSH(*items, *item);
        }
    }
}

/* Turns keys and values, which alternate, into values that know their keys. */
static void pair_up(builder *b, node_list *children) {
    node_list items = {0};
    rw_dict keys = {0};
    const rw_yaml *bases = NULL;
    for (size_t i = 0; i + 1 < children->count; i += 2) {
        rw_yaml *key = rw_arena_copy(b->arena, &children->items[i], sizeof *key);
        rw_yaml *value = &children->items[i + 1];
        const rw_yaml *first = rw_dict_get(&keys, key->text);
        value->key = key;
        if (key->kind != RW_YAML_SCALAR) {
            rw_problem_at(b->problems, key, "a key must be a name, not a list or a map");
        } else if (first) {
            b->duplicates++;
            rw_problem_at(b->problems, key, "duplicate key \"%.*s\"; the first is on line %u",
                          RW_NAME_BYTES_MAX, key->text, first->line);
        } else {
            rw_dict_put(&keys, key->text, key);
            if (is_merge(key))
                bases = value;
            else
                RW_PUSH(items, *value);
        }
    }
    if (bases)
        merge(b, bases, &keys, &items);
    rw_dict_free(&keys);
    RW_FREE(*children);
    *children = items;
}

static bool build(builder *b, unsigned depth, subtree *out);

static bool build_children(builder *b, unsigned depth, subtree *out) {
    node_list children = {0};
    bool ok = advance(b);
    while (ok && b->event.type != YAML_SEQUENCE_END_EVENT &&
           b->event.type != YAML_MAPPING_END_EVENT) {
        subtree child = {0};
        ok = build(b, depth + 1, &child) && advance(b);
        RW_PUSH(children, child.node);
        out->height = RW_MAX(out->height, child.height + 1);
    }
    if (ok && out->node.kind == RW_YAML_MAP)
        pair_up(b, &children);
    out->node.items = rw_arena_copy(b->arena, children.items, children.count * sizeof(rw_yaml));
    out->node.count = children.count;
    RW_FREE(children);
    return ok;
}

static bool build_scalar(builder *b, subtree *out) {
    size_t length = b->event.data.scalar.length;
    out->node.text = rw_arena_copy(b->arena, b->event.data.scalar.value, length);
    out->node.quoted = b->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (strlen(out->node.text) != length)
        return refuse(b, "text may not hold a NUL character");
    return within_limits(b, length / TEXT_BYTES_PER_NODE, 0);
}

static bool build_alias(builder *b, unsigned depth, subtree *out) {
    const char *name = (const char *)b->event.data.alias.anchor;
    const subtree *anchored = rw_dict_get(&b->anchors, name);
    if (!anchored)
        return refuse(b,
                      rw_arena_format(b->arena, "no anchor \"&%s\" ends before this alias", name));
    *out = *anchored;
    return within_limits(b, out->weight, depth + out->height);
}

/* Starts at a node's first event, and stops at its last. */
static bool build(builder *b, unsigned depth, subtree *out) {
    const yaml_event_t *event = &b->event;
    if (event->type == YAML_ALIAS_EVENT)
        return build_alias(b, depth, out);
    *out = (subtree){.node = node_at(b, event->start_mark)};
    const yaml_char_t *anchor = event->data.scalar.anchor, *tag = event->data.scalar.tag;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        out->node.kind = RW_YAML_LIST;
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        out->node.kind = RW_YAML_MAP;
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    }
    if (tag)
        return refuse(b, "YAML tags are not supported; quote text that starts with \"!\"");
    const char *name = anchor ? rw_arena_format(b->arena, "%s", (const char *)anchor) : NULL;
    size_t weight_before = b->weight;
    if (!within_limits(b, 1, depth) ||
        !(out->node.kind == RW_YAML_SCALAR ? build_scalar(b, out) : build_children(b, depth, out)))
        return false;
    out->weight = b->weight - weight_before;
    if (name)
        rw_dict_put(&b->anchors, name, rw_arena_copy(b->arena, out, sizeof *out));
    return true;
}

/* Empty documents, as a stray "---" makes, are passed over. */
static const rw_yaml *build_stream(builder *b) {
    const rw_yaml *root = NULL;
    while (advance(b)) {
        if (b->event.type == YAML_STREAM_END_EVENT) {
            if (!root)
                rw_problem_at(b->problems, &(rw_yaml){.file = b->file, .line = 1, .column = 1},
                              "the file is empty");
            return root;
        }
        if (b->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        rw_yaml start = node_at(b, b->event.start_mark);
        subtree document = {0};
        if (!advance(b) || !build(b, 1, &document))
            return NULL;
        if (rw_yaml_empty(&document.node))
            continue;
        if (root) {
            rw_problem_at(b->problems, &start, "a second document starts here; a file holds one");
            return NULL;
        }
        root = rw_arena_copy(b->arena, &document.node, sizeof *root);
    }
    return NULL;
}

/* libyaml reads UTF-16 too, but its byte offsets would then need a second way to count lines.
 * Half a pair, or half a unit, becomes bytes that the parser refuses in their place. */
static rw_bytes from_utf16(rw_bytes content, bool big_endian, rw_arena *arena) {
    uint8_t *text = rw_arena_alloc(arena, content.length, 2);
    const uint8_t *high = content.data + !big_endian, *low = content.data + big_endian;
    size_t length = 0;
    for (size_t at = 2; at + 1 < content.length; at += 2) {
        int32_t point = high[at] << 8 | low[at];
        if (point >> 10 == 0x36 && at + 3 < content.length && high[at + 2] >> 2 == 0x37) {
            at += 2;
            point = 0x10000 + ((point & 0x3ff) << 10 | (high[at] & 3) << 8 | low[at]);
        }
        length += (size_t)utf8proc_encode_char(point, text + length);
    }
    if (content.length % 2)
        text[length++] = 0xff;
    return (rw_bytes){text, length};
}

static bool starts_with(rw_bytes content, const char *mark) {
    return content.length >= strlen(mark) && memcmp(content.data, mark, strlen(mark)) == 0;
}

rw_bytes rw_yaml_as_utf8(rw_bytes content, rw_arena *arena) {
    if (starts_with(content, "\xef\xbb\xbf"))
        return (rw_bytes){content.data + 3, content.length - 3};
    if (starts_with(content, "\xff\xfe") || starts_with(content, "\xfe\xff"))
        return from_utf16(content, content.data[0] == 0xfe, arena);
    return content.length ? content : rw_bytes_of_text("");
}

const rw_yaml *rw_yaml_parse(const char *file, rw_bytes content, rw_arena *arena,
                             rw_problems *problems) {
    builder b = {.file = rw_arena_format(arena, "%s", file), .arena = arena, .problems = problems};
    if (content.length > RW_YAML_BYTES_MAX) {
        refuse(&b,
               rw_arena_format(arena, "the file is larger than %d MiB", RW_YAML_BYTES_MAX >> 20));
        return NULL;
    }
    b.text = rw_yaml_as_utf8(content, arena);
    RW_ASSERT(yaml_parser_initialize(&b.parser));
    yaml_parser_set_encoding(&b.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&b.parser, b.text.data, b.text.length);
    size_t problems_before = problems->count;
    const rw_yaml *root = build_stream(&b);
    yaml_event_delete(&b.event);
    yaml_parser_delete(&b.parser);
    rw_dict_free(&b.anchors);
    return problems->count == problems_before + b.duplicates ? root : NULL;
}
