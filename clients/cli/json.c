#include "json.h"

#include "base/vec.h"

const char *rw_get_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t rw_get_int(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool rw_get_true(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

void rw_sort_unique(json_t *array, int (*compare)(const void *a, const void *b)) {
    RW_VEC(json_t *) items = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        RW_PUSH(items, json_incref(json_array_get(array, i)));
    RW_SORT(items, compare);
    json_array_clear(array);
    RW_EACH (item, items)
        if (item == items.items || compare(item - 1, item) != 0)
            json_array_append(array, *item);
    RW_EACH (item, items)
        json_decref(*item);
    RW_FREE(items);
}
