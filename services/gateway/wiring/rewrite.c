/* It walks the old text's spans beside the wanted value. What matches is copied; a collection is
 * put together again from its entries; anything else is written anew. The result is then parsed
 * and compared, so a layout that this misjudges costs the file its form, and never its meaning. */
#include "wiring/rewrite.h"

#include "base/assert.h"
#include "base/dict.h"
#include "base/text.h"
#include "wiring/spans.h"
#include "wiring/values.h"

#define BOM "\xef\xbb\xbf"

enum {
    SECTION_DEPTH = 1,
    INDENT = 2,
    PASSES_MAX = 3, /* a change under an anchor reaches its aliases, which the next pass mends */
};

typedef struct {
    const char *text;
    rw_buffer out;
    rw_arena *arena;
} writer;

/* An entry of a collection, as it is to be written. */
typedef struct {
    const char *key;     /* NULL in a list */
    const json_t *value; /* NULL for a merge, which stays as it is */
    const rw_span *span; /* NULL if it is new */
    const rw_yaml *old;
} entry;

typedef RW_VEC(entry) entries;

static void copy(writer *self, size_t from, size_t to) {
    if (to > from)
        rw_buffer_append(&self->out, self->text + from, to - from);
}

static void new_line(writer *self, size_t indent) {
    rw_buffer_format(&self->out, "\n%*s", (int)indent, "");
}

static size_t size_of(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

static size_t column_of(const writer *self, size_t at) {
    return at - rw_line_start(self->text, at);
}

static bool is_current(const rw_yaml *old, const json_t *value, unsigned depth) {
    if (!rw_values_match(old, value))
        return false;
    void *at = json_object_iter((json_t *)value);
    for (size_t i = 0; at && i < old->count && depth <= SECTION_DEPTH; i++) {
        const rw_yaml *item = &old->items[i];
        if (depth == SECTION_DEPTH ? strcmp(item->key->text, json_object_iter_key(at)) != 0
                                   : !is_current(item, json_object_get(value, item->key->text), 1))
            return false;
        at = json_object_iter_next((json_t *)value, at);
    }
    return true;
}

static entries entries_of(const json_t *value) {
    entries list = {0};
    const char *key;
    json_t *item;
    json_object_foreach ((json_t *)value, key, item)
        RW_PUSH(list, (entry){key, item});
    for (size_t i = 0; i < json_array_size(value); i++)
        RW_PUSH(list, (entry){NULL, json_array_get(value, i)});
    return list;
}

/* Writing what is new */

static void write_entry(writer *self, const entry *added, size_t indent, unsigned depth);

/* What follows a key. `depth` is the value's. */
static void write_after_key(writer *self, const json_t *value, size_t indent, unsigned depth) {
    bool lines = depth == SECTION_DEPTH && size_of(value);
    rw_buffer_format(&self->out, lines ? ":" : ": ");
    if (!lines) {
        rw_values_write(&self->out, value);
        return;
    }
    entries items = entries_of(value);
    RW_EACH (item, items) {
        new_line(self, indent + INDENT);
        rw_buffer_format(&self->out, "%s", item->key ? "" : "- ");
        write_entry(self, item, indent + INDENT, depth + 1);
    }
    RW_FREE(items);
}

static void write_entry(writer *self, const entry *added, size_t indent, unsigned depth) {
    if (added->key) {
        rw_values_write_text(&self->out, added->key);
        write_after_key(self, added->value, indent, depth);
    } else {
        rw_values_write(&self->out, added->value);
    }
}

/* Each on a line of its own. The text from `from` to `to` must hold no key or scalar. */
static void write_comments_between(writer *self, size_t from, size_t to, size_t indent) {
    for (size_t at = from; at < to; at++) {
        if (self->text[at] != '#')
            continue;
        new_line(self, indent);
        copy(self, at, rw_line_end(self->text, at));
        at = rw_line_end(self->text, at);
    }
}

/* Writes the comments from `from` to the span's last scalar, and returns where that ends. */
static size_t write_comments(writer *self, const rw_span *span, size_t from) {
    if (span->key) {
        write_comments_between(self, from, span->entry, 0);
        from = span->key_end;
    }
    RW_EACH (item, *span)
        from = write_comments(self, item, from);
    if (span->kind != RW_YAML_SCALAR)
        return from;
    write_comments_between(self, from, span->start, 0);
    return span->end;
}

/* Pairing old entries with wanted ones */

static const char *spelled(writer *self, const json_t *value) {
    rw_buffer text = {0};
    rw_values_write(&text, value);
    const char *kept = rw_arena_copy(self->arena, text.data, text.length);
    rw_buffer_free(&text);
    return kept;
}

/* Whether one is likely an edit of the other: a wire with an end in common, or a map with at least
 * half of its values. */
static bool is_alike(const rw_yaml *old, const json_t *value) {
    if (json_is_string(value)) {
        const char *text = json_string_value(value);
        const char *last = strrchr(text, ' '), *old_last = strrchr(old->text, ' ');
        return !last || !old_last || strcmp(last, old_last) == 0 ||
               strncmp(text, old->text, strcspn(text, " ") + 1) == 0;
    }
    size_t shared = 0;
    RW_EACH (item, *old)
        shared += item->key && rw_values_match(item, json_object_get(value, item->key->text));
    return old->kind != RW_YAML_MAP || 2 * shared >= old->count;
}

/* The old entries, by key or else by value. Of equal items, only the first can be found. */
static entry *index_old(writer *self, const rw_span *span, const rw_yaml *old, rw_dict *index) {
    entry *olds = RW_ARENA_NEW(self->arena, entry, span->count);
    const rw_yaml *item = old->items;
    for (size_t i = 0; i < span->count && item < old->items + old->count; i++) {
        const char *name = span->items[i].key;
        if (name && strcmp(name, item->key->text) != 0)
            continue;
        olds[i] = (entry){name, NULL, &span->items[i], item++};
        json_t *value = name ? NULL : rw_values_read(olds[i].old);
        name = name ? name : spelled(self, value);
        json_decref(value);
        if (!rw_dict_get(index, name))
            rw_dict_put(index, name, &olds[i]);
    }
    return olds;
}

static void pair(entry *wanted, entry *old) {
    wanted->span = old->span;
    wanted->old = old->old;
    old->value = wanted->value;
}

/* Deeper than a section, a map keeps the file's order and its merges, and new keys go last. */
static void keep_order(entries *list, const rw_span *span, const rw_yaml *old, const entry *olds) {
    entries ordered = {0};
    bool merges = false;
    for (size_t i = 0; i < span->count; i++) {
        merges |= !olds[i].span;
        if (!olds[i].span)
            RW_PUSH(ordered, (entry){.span = &span->items[i]});
        else if (olds[i].value)
            RW_PUSH(ordered, olds[i]);
    }
    RW_EACH (added, *list) {
        const rw_yaml *merged = merges ? rw_yaml_get(old, added->key) : NULL;
        if (!added->span && !(merged && rw_values_match(merged, added->value)))
            RW_PUSH(ordered, *added);
    }
    RW_FREE(*list);
    *list = ordered;
}

static entries plan(writer *self, const rw_span *span, const rw_yaml *old, const json_t *value,
                    unsigned depth) {
    rw_dict index = {0};
    entry *olds = index_old(self, span, old, &index);
    entries list = entries_of(value);
    bool by_place = span->kind == RW_YAML_LIST && depth > SECTION_DEPTH;
    RW_EACH (wanted, list) {
        const char *name = wanted->key ? wanted->key : spelled(self, wanted->value);
        entry *same = by_place ? NULL : rw_dict_remove(&index, name);
        if (same)
            pair(wanted, same);
    }
    rw_dict_free(&index);
    if (span->kind == RW_YAML_MAP && depth != SECTION_DEPTH) {
        keep_order(&list, span, old, olds);
        return list;
    }
    /* What stands where something like it stood is an edit or a renaming, and keeps its comments.
     */
    size_t next = 0;
    RW_EACH (wanted, list) {
        if (!wanted->span && next < span->count && olds[next].span && !olds[next].value &&
            is_alike(olds[next].old, wanted->value))
            pair(wanted, &olds[next]);
        if (wanted->span)
            next = (size_t)(wanted->span - span->items) + 1;
    }
    return list;
}

/* Writing over what is there */

static void rewrite_collection(writer *self, const rw_span *span, const rw_yaml *old,
                               const json_t *value, unsigned depth);

/* The comments that have lines to themselves. */
static void keep_comment_lines(writer *self, const rw_span *span) {
    for (size_t at = rw_line_end(self->text, span->key_end); at < span->end;) {
        size_t end = rw_line_end(self->text, at + 1);
        if (self->text[at + 1 + strspn(self->text + at + 1, " ")] == '#')
            copy(self, at, end);
        at = end;
    }
}

/* From its key or dash to the end of its value. `depth` is the value's. */
static void rewrite_entry(writer *self, const entry *kept, bool in_block, unsigned depth) {
    const rw_span *span = kept->span;
    size_t at = span->key ? span->key_end : span->entry;
    if (kept->key && span->key && strcmp(kept->key, span->key) != 0)
        rw_values_write_text(&self->out, kept->key);
    else
        copy(self, span->entry, at);

    if (!kept->value || is_current(kept->old, kept->value, depth)) {
        copy(self, at, span->end);
    } else if (span->count && size_of(kept->value) &&
               (span->kind == RW_YAML_MAP) == json_is_object(kept->value)) {
        copy(self, at, span->start);
        rewrite_collection(self, span, kept->old, kept->value, depth);
    } else if (span->key && (span->kind != RW_YAML_SCALAR || span->start == span->end)) {
        write_after_key(self, kept->value, in_block ? column_of(self, span->entry) : 0,
                        in_block ? depth : SECTION_DEPTH + 1);
        if (span->block) {
            size_t comment = at + strcspn(self->text + at, "#\n");
            if (self->text[comment] == '#')
                copy(self, comment - 1, rw_line_end(self->text, comment));
            keep_comment_lines(self, span);
        }
    } else {
        copy(self, at, span->start);
        rw_values_write(&self->out, kept->value);
    }
}

/* Appends the blank lines and comments above an entry, each after a line break. */
static void gather_lead(const writer *self, const rw_span *span, size_t index, rw_buffer *lead) {
    if (!index)
        return;
    size_t from = rw_line_end(self->text, span->items[index - 1].end);
    size_t to = rw_line_start(self->text, span->items[index].entry);
    if (to > from + 1)
        rw_buffer_format(lead, "%.*s", (int)(to - 1 - from), self->text + from);
}

/* The comments above an entry that is removed stay, since they may head several. */
static void rewrite_block(writer *self, const rw_span *span, const entries *list, unsigned depth) {
    size_t indent = column_of(self, span->items[0].entry), passed = 0;
    bool *kept = RW_ARENA_NEW(self->arena, bool, span->count);
    RW_EACH (each, *list)
        if (each->span)
            kept[each->span - span->items] = true;
    rw_buffer lead = {0};
    RW_EACH (each, *list) {
        size_t index = each->span ? (size_t)(each->span - span->items) : 0;
        for (; passed < index; passed++)
            if (!kept[passed])
                gather_lead(self, span, passed, &lead);
        gather_lead(self, span, index, &lead);
        const char *lines = lead.length ? (const char *)lead.data : "";
        bool first = each == list->items; /* its indentation has been written */
        lines += first ? strspn(lines, " \n") : 0;
        rw_buffer_format(&self->out, "%s", lines);
        if (!first || *lines)
            new_line(self, indent);
        lead.length = 0;
        if (each->span) {
            rewrite_entry(self, each, true, depth + 1);
            copy(self, each->span->end, rw_line_end(self->text, each->span->end));
        } else {
            rw_buffer_format(&self->out, "%s", each->key ? "" : "- ");
            write_entry(self, each, indent, depth + 1);
        }
    }
    for (; passed < span->count; passed++)
        if (!kept[passed])
            gather_lead(self, span, passed, &lead);
    if (lead.length && strchr((const char *)lead.data, '#'))
        rw_buffer_append(&self->out, lead.data, lead.length);
    rw_buffer_free(&lead);
}

static void rewrite_flow(writer *self, const rw_span *span, const entries *list, unsigned depth) {
    size_t first = span->items[0].entry;
    bool lines = memchr(self->text + span->start, '\n', first - span->start) != NULL;
    RW_EACH (each, *list) {
        if (each > list->items && each->span && each->span > span->items) {
            copy(self, each->span[-1].end, each->span->entry);
        } else if (each > list->items) {
            rw_buffer_format(&self->out, lines ? "," : ", ");
            if (lines)
                new_line(self, column_of(self, first));
        }
        if (each->span)
            rewrite_entry(self, each, false, depth + 1);
        else
            write_entry(self, each, 0, SECTION_DEPTH + 1);
    }
    copy(self, span->items[span->count - 1].end, span->end);
}

static void rewrite_collection(writer *self, const rw_span *span, const rw_yaml *old,
                               const json_t *value, unsigned depth) {
    entries list = plan(self, span, old, value, depth);
    copy(self, span->start, span->items[0].entry);
    if (span->block)
        rewrite_block(self, span, &list, depth);
    else
        rewrite_flow(self, span, &list, depth);
    RW_FREE(list);
}

/* Whole files */

static const char *finish(writer *self, size_t skipped) {
    const char *text =
        rw_arena_copy(self->arena, self->out.data + skipped, self->out.length - skipped);
    rw_buffer_free(&self->out);
    return text;
}

static const char *write_afresh(const char *text, const json_t *wanted, rw_arena *arena) {
    writer self = {text, .arena = arena};
    if (rw_values_parse(text, arena))
        write_comments_between(&self, write_comments(&self, rw_spans_find(text, arena), 0),
                               strlen(text), 0);
    entries sections = entries_of(wanted);
    RW_EACH (section, sections) {
        new_line(&self, 0);
        write_entry(&self, section, 0, SECTION_DEPTH);
    }
    RW_FREE(sections);
    new_line(&self, 0);
    return finish(&self, 1);
}

/* NULL if it cannot be done. */
static const char *write_in_place(const char *text, const json_t *wanted, rw_arena *arena) {
    for (unsigned pass = 0;; pass++) {
        const rw_yaml *root = rw_values_parse(text, arena);
        if (root && is_current(root, wanted, 0))
            return text;
        if (!root || !root->count || pass == PASSES_MAX)
            return NULL;
        const rw_span *span = rw_spans_find(text, arena);
        writer self = {text, .arena = arena};
        copy(&self, 0, span->start);
        rewrite_collection(&self, span, root, wanted, 0);
        copy(&self, span->end, strlen(text));
        text = finish(&self, 0);
    }
}

static const char *with_breaks(const char *start, const char *text, const char *line_break,
                               rw_arena *arena) {
    writer self = {.arena = arena};
    rw_buffer_format(&self.out, "%s", start);
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        rw_buffer_format(&self.out, "%.*s%s", (int)length, text, text[length] ? line_break : "");
        text += length;
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
    return finish(&self, 0);
}

const char *rw_rewrite(const char *text, const json_t *wanted, rw_arena *arena) {
    const char *bom = rw_text_starts(text, BOM) ? BOM : "";
    const char *plain = with_breaks("", text + strlen(bom), "\n", arena);
    const char *written = write_in_place(plain, wanted, arena);
    if (written == plain)
        return rw_arena_copy(arena, text, strlen(text));
    return with_breaks(bom, written ? written : write_afresh(plain, wanted, arena),
                       strstr(text, "\r\n") ? "\r\n" : "\n", arena);
}
