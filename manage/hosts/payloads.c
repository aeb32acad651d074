/* See payloads.h. */
#include "manage/hosts/payloads.h"

static void append_member(buffer *out, const char *key, pg_text value) {
    if (!value.length)
        return;
    append_format(out, ",\"%s\":", key);
    append_bytes(out, value.bytes, value.length);
}

void append_payload(buffer *out, const host_protocol *host, const payload_parts *parts) {
    assert(parts->tool.length);
    append_format(out, "{\"%s\":", host->tool_key);
    append_bytes(out, parts->tool.bytes, parts->tool.length);
    if (host->event_key)
        append_format(out, ",\"%s\":\"%s\"", host->event_key, tool_event(host)->name);
    if (host->signature_key && strcmp(host->signature_key, host->tool_key) != 0)
        append_member(out, host->signature_key, text_of("\"\""));
    append_member(out, "cwd", parts->cwd);
    append_member(out, "started_in", parts->started_in);
    append_member(out, "given_folders", parts->given_folders);
    append_member(out, host->arguments_key, parts->arguments);
    append_text(out, "}\n");
}
