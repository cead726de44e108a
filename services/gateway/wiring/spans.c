#include "wiring/spans.h"

#include "base/assert.h"

#include <utf8proc.h>
#include <yaml.h>

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    yaml_mark_t cursor; /* its index is in bytes, which libyaml's is not */
    rw_arena *arena;
} finder;

static yaml_event_type_t advance(finder *self) {
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) ? self->event.type : YAML_NO_EVENT;
}

/* Marks are asked for in order, so the text is walked once. */
static size_t offset_of(finder *self, yaml_mark_t mark) {
    yaml_mark_t *at = &self->cursor;
    while (self->text[at->index] &&
           (at->line < mark.line || (at->line == mark.line && at->column < mark.column))) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)self->text + at->index, -1, &point);
        bool breaks = point == '\n' || point == 0x85 || point == 0x2028 || point == 0x2029;
        *at = (yaml_mark_t){at->index + (size_t)RW_MAX(width, 1), at->line + breaks,
                            breaks ? 0 : at->column + 1};
    }
    return at->index;
}

static size_t skip_spaces_and_comments(const char *text, size_t at) {
    while (text[at += strspn(text + at, " \t\n")] == '#')
        at = rw_line_end(text, at);
    return at;
}

static rw_span find(finder *self);

static void find_items(finder *self, rw_span *span) {
    RW_VEC(rw_span) items = {0};
    size_t at = offset_of(self, self->event.end_mark);
    at -= at && self->text[at - 1] == '-'; /* a list that is not indented opens with its dash */
    for (yaml_event_type_t type; (type = advance(self)) && type != YAML_SEQUENCE_END_EVENT &&
                                 type != YAML_MAPPING_END_EVENT;) {
        const char *name =
            type == YAML_SCALAR_EVENT ? (const char *)self->event.data.scalar.value : "";
        name = rw_arena_copy(self->arena, name, span->kind == RW_YAML_MAP ? strlen(name) : 0);
        rw_span item = find(self);
        if (span->kind == RW_YAML_MAP) {
            rw_span key = item;
            advance(self);
            item = find(self);
            item.key = name;
            item.entry = key.start;
            item.key_end = key.end;
        } else if (span->block) {
            item.entry = RW_MIN(skip_spaces_and_comments(self->text, at), item.start);
        }
        at = item.end;
        RW_PUSH(items, item);
    }
    span->end = span->block ? rw_line_end(self->text, at) : offset_of(self, self->event.end_mark);
    span->items = rw_arena_copy(self->arena, items.items, items.count * sizeof(rw_span));
    span->count = items.count;
    RW_FREE(items);
}

/* Starts at a value's first event, and stops at its last. */
static rw_span find(finder *self) {
    const yaml_event_t *event = &self->event;
    rw_span span = {.start = offset_of(self, event->start_mark)};
    span.entry = span.start;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        span.kind = RW_YAML_LIST;
        span.block = event->data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE;
        find_items(self, &span);
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        span.kind = RW_YAML_MAP;
        span.block = event->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE;
        find_items(self, &span);
    } else {
        span.end = offset_of(self, event->end_mark);
        while (span.end > span.start && strchr(" \n", self->text[span.end - 1]))
            span.end--; /* the blank lines after a block of text */
    }
    return span;
}

const rw_span *rw_spans_find(const char *text, rw_arena *arena) {
    finder self = {.text = text, .arena = arena};
    RW_ASSERT(yaml_parser_initialize(&self.parser));
    yaml_parser_set_input_string(&self.parser, (const uint8_t *)text, strlen(text));
    rw_span *root = RW_ARENA_NEW(arena, rw_span, 1);
    for (yaml_event_type_t type; (type = advance(&self)) && type != YAML_STREAM_END_EVENT;)
        if (type == YAML_MAPPING_START_EVENT)
            *root = find(&self);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    return root;
}
