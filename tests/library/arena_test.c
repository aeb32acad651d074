/* The arena is one array, so AddressSanitizer sees a fault in it only if the arena marks it. */
#include "support/unit.h"

#include "core/arena.h"

/* By the compiler's word and not the build's, so that a build which forgets to tell the arena
 * fails here. */
#ifdef __SANITIZE_ADDRESS__
#define HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ASAN
#endif
#endif

static void assert_touchable(const char *byte, bool touchable) {
#ifdef HAS_ASAN
    assert_int_equal(!__asan_address_is_poisoned(byte), touchable);
#else
    (void)byte, (void)touchable;
#endif
}

static void a_block_is_aligned_and_ends_at_its_size(void **state) {
    (void)state;
    static char bytes[1024];
    arena memory = arena_open(bytes + 1, sizeof bytes - 1);
    for (size_t size = 1; size <= 16; size++) {
        const char *block = arena_take(&memory, size);
        assert_int_equal((uintptr_t)block % ARENA_ALIGNMENT, 0);
        assert_touchable(block + size - 1, true);
        assert_touchable(block + size, false);
    }
    assert_null(arena_take(&memory, arena_room(&memory) + 1));
    arena_close(&memory);
    assert_touchable(bytes + sizeof bytes / 2, true);
}

static void a_released_block_is_gone_until_it_is_taken_again(void **state) {
    (void)state;
    static char bytes[1024];
    arena memory = arena_open(bytes, sizeof bytes);
    arena_position before = arena_tell(&memory);
    const char *block = arena_take(&memory, 8);
    arena_rewind(&memory, before);
    assert_touchable(block, false);
    assert_ptr_equal(arena_take(&memory, 8), block);
    assert_touchable(block, true);
    arena_close(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_aligned_and_ends_at_its_size),
        cmocka_unit_test(a_released_block_is_gone_until_it_is_taken_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
