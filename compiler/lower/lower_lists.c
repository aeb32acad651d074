/* Lowers the lists of tables/lists.h. */
#include "compiler/lower/image.h"

void lower_lists(image *out) {
    static const char *const keys[] = {LIST_KEYS};
    for (pg_list_id id = 0; id < LIST_COUNT; id++) {
        const strings *entries = &out->model->lists[id];
        VECTOR(pg_name) names = {0};
        for (size_t i = 0; i < entries->count; i++)
            PUSH(names, store_name(out, entries->items[i]));
        uint32_t first = STORE_LIST(out, TABLE_SPELLINGS, names);
        add_row(out, TABLE_LISTS, &first, keys[id]);
    }
}
