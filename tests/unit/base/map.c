#include "base/map.h"
#include "base/dict.h"
#include "base/random.h"
#include "support/test.h"

TEST(a_map_agrees_with_an_array_under_random_changes) {
    enum {
        KEYS = 300
    };
    static int values[KEYS];
    void *model[KEYS] = {0};
    rw_map map = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        size_t key = 1 + rw_random(&seed) % (KEYS - 1);
        ck_assert_ptr_eq(rw_map_get(&map, key), model[key]);
        if (rw_random(&seed) % 2) {
            rw_map_put(&map, key, model[key] = &values[key]);
        } else {
            ck_assert_ptr_eq(rw_map_remove(&map, key), model[key]);
            model[key] = NULL;
        }
    }
    size_t walked = 0;
    for (size_t cursor = 0; rw_map_next(&map, &cursor);)
        walked++;
    ck_assert_uint_eq(walked, map.count);
    ck_assert_ptr_null(rw_map_get(&map, 0));
    rw_map_free(&map);
}

TEST(a_dict_is_walked_oldest_first_while_entries_are_removed) {
    char names[][8] = {"c", "a", "b"};
    rw_dict dict = {0};
    for (size_t i = 0; i < 3; i++)
        rw_dict_put(&dict, names[i], names[i]);
    rw_dict cursor = dict;
    for (size_t i = 0; i < 3; i++) {
        char *name = rw_dict_next(&cursor);
        ck_assert_ptr_eq(name, names[i]);
        ck_assert_ptr_eq(rw_dict_remove(&dict, name), name);
    }
    ck_assert_ptr_null(rw_dict_next(&cursor));
    ck_assert_uint_eq(rw_dict_count(&dict), 0);
}
