/* Any bytes as a hook's payload, through to the audit record and the reply, which must be JSON. */
#include "fuzz.h"
#include "guard/audit.h"
#include "world/world.h"
#include <jansson.h>

static void require_json(const writer *out) {
    json_t *value = json_loadb(out->bytes, out->length, JSON_ALLOW_NUL, NULL);
    REQUIRE(value);
    json_decref(value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static _Alignas(8) char memory[REQUEST_MEMORY];
    static char bytes[1 << 20];
    static const char *const hosts[] = {"",        "claude", "codex", "gemini",
                                        "copilot", "cursor", "pi",    "opencode"};
    hook_call hook;
    arena room = arena_open(memory, sizeof memory);
    begin_request(&hook.request, &(request_setting){.policy = &pg_compiled_policy,
                                                    .world = &real_world,
                                                    .memory = &room,
                                                    .call.home = text_of("/home/dev")});
    judge_payload(&hook, (pg_text){(const char *)data, size},
                  host_named(hosts[size % (sizeof hosts / sizeof *hosts)]));
    REQUIRE(hook.host || hook.request.verdict.decision == PG_DENY);

    writer record = WRITER(NO_DESCRIPTOR, bytes);
    put(&record, "{\"version\":1");
    put_call_members(&record, &hook);
    put(&record, "}");
    require_json(&record);

    if (hook.host) {
        writer reply = WRITER(NO_DESCRIPTOR, bytes);
        put_reply(&reply, &hook.request, hook.event->replies, size & 8, text_of(""));
        require_json(&reply);
    }
    arena_close(&room);
    return 0;
}
