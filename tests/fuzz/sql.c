/* Any text as a query, in each dialect. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const clients[] = {"psql -c", "mysql -e", "sqlite3 app.db", "redis-cli <<<"};
    judge_code(clients, sizeof clients / sizeof *clients, data, size);
    return 0;
}
