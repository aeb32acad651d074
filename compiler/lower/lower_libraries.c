/* Lowers the members of the script libraries to keys. */
#include "compiler/lower/image.h"

void lower_libraries(image *out) {
    for (size_t i = 0; i < out->model->members.count; i++) {
        const library_member *row = &out->model->members.items[i];
        uint32_t detail = row->meaning.detail;
        if (row->roles.count)
            detail = STORE_LIST(out, TABLE_ROLES, row->roles);
        add_key(out, KEY_MEMBER, row->owner, row->name, PG_MEANING(row->meaning.action, detail),
                row->note);
    }
}
