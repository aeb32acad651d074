"""policyc's checks of the launcher's inputs: each row breaks one shipped file in one way."""

import json
import unittest

from support import POLICYC, ROOT, run, temp_folder, write

CORE = "profiles/cores/agent-core.json"
LOCAL = "profiles/providers/lmstudio.json"
CLOUD = "profiles/providers/openai.json"
BROKER = "profiles/brokers/dev.json"
LOCK = "config/pi-package-lock.json"
AGENT = "agents/codex.json"
REGISTRY = "profiles/registries/npm.json"

ROUTE = "network.custom_credentials.openai"
GATE = "command_policies.commands.git"
GIT = "command_policies.commands.system-git"
ABSENT = object()

FAULTS = [
    *((file, key, {}, f'unknown key "{key}"')
      for file in (CORE, LOCAL, BROKER)
      for key in ("extends", "session_hooks", "binary", "platform_overrides", "env_credentials")),
    (CORE, "command_policies", {}, "unknown key"),
    (CORE, "meta.name", "default", "deny checks"),
    (CORE, "network.block", False, "must be true"),
    (CORE, "network.connect_port", [80], "unknown key"),
    (CORE, "filesystem.allow", ["/srv"], "unknown key"),
    (CORE, "filesystem.allow_file", ["/dev/tty"], "/dev/null"),
    (CORE, "filesystem.read", ["/srv/*"], "expand"),
    (CORE, "filesystem.read", ["@git:root"], "absolute"),
    (CORE, "filesystem.read", [{"path": "/srv"}], "string"),
    (CORE, "groups.include", ["system_read_linux_core", "user_caches_linux"], "cannot see"),
    (CORE, "groups.exclude", ["user_tools"], "system_write_linux"),
    (CORE, "linux.af_unix_mediation", "off", "Unix sockets"),
    (CORE, "security.capability_elevation", True, "must be false"),
    (CORE, "workdir.access", "readwrite", "must be"),
    (CORE, "environment.allow_vars", ABSENT, "allow_vars"),
    (CORE, "environment.allow_vars", ["AWS_*"], "caller's environment"),
    (CORE, "environment.set_vars", {"NODE_OPTIONS": "x"}, "what runs"),
    (LOCAL, "filesystem", {"read": ["/srv"]}, "unknown key"),
    (LOCAL, "command_policies", {}, "unknown key"),
    (LOCAL, "groups.exclude", ["system_read_linux_core"], "system_read_macos"),
    (LOCAL, "groups.include", ["user_tools"], "unknown key"),
    (LOCAL, "network.connect_port", [1234, 443], "one port"),
    (LOCAL, "network.open_port", [1234], "unknown key"),
    (LOCAL, "network.block", False, "must be true"),
    (CLOUD, "network.allow_domain", ABSENT, "allow_domain"),
    (CLOUD, "network.allow_domain", ["example.invalid"], "no direct domain"),
    (CLOUD, "network.connect_port", [443], "unknown key"),
    (CLOUD, "network.credentials", ["openai", "github"], "exactly one route"),
    (CLOUD, "network.custom_credentials.second", {}, "unknown key"),
    (CLOUD, f"{ROUTE}.credential_key", "cmd://x", "file://"),
    (CLOUD, f"{ROUTE}.upstream", "http://example.invalid", "https"),
    (CLOUD, f"{ROUTE}.upstream", "https://*.example.invalid", "exact host"),
    (CLOUD, f"{ROUTE}.upstream", "https://github", "exact host"),
    (CLOUD, f"{ROUTE}.endpoint_policy", ABSENT, "endpoint_policy"),
    (CLOUD, f"{ROUTE}.endpoint_policy.default.decision", "allow", '"deny"'),
    (CLOUD, f"{ROUTE}.endpoint_policy.allow", [{"method": "POST", "path": "/**"}], "spelled out"),
    (BROKER, "network", {}, "unknown key"),
    (BROKER, "filesystem.allow", ["/srv"], "unknown key"),
    (BROKER, "command_policies.allow_writable_executables", True, "unknown key"),
    (BROKER, f"{GIT}.executable", ABSENT, "executable"),
    (BROKER, f"{GIT}.executable", "git", "absolute"),
    (BROKER, f"{GIT}.from", ABSENT, "from"),
    (BROKER, f"{GIT}.from", {}, "every caller"),
    (BROKER, f"{GIT}.from.git", ABSENT, "one side only"),
    (BROKER, f"{GATE}.can_use", [], "one side only"),
    (BROKER, f"{GIT}.from.make", "deny", "nor a command"),
    (BROKER, f"{GIT}.from.session", "allow", '"deny"'),
    (BROKER, f"{GIT}.from.git.invocation_policy", ABSENT, "invocation_policy"),
    (BROKER, f"{GIT}.from.git.invocation_policy.default", "allow", '"deny"'),
    (BROKER, f"{GIT}.from.git.sandbox.network", {}, "unknown key"),
    (BROKER, f"{GIT}.from.git.sandbox.fs_write", ["."], "absolute"),
    (BROKER, f"{GIT}.from.git.sandbox.argv_prepend", ["$WORKTRE"], "did you mean"),
    (AGENT, "filesystem", {}, "unknown key"),
    (AGENT, "sessions", "../other", "lower-case"),
    (AGENT, "links", {"/etc/x": "$SESSIONS"}, "below $HOME"),
    (AGENT, "files", {"$HOME/../x": ""}, "below $HOME"),
    (AGENT, "arguments", [{"words": ["$MODL"]}], "did you mean"),
    (AGENT, "arguments", [{"when": "jsn", "words": []}], "did you mean"),
    (REGISTRY, "hosts", ["*.example.invalid"], "exact host"),
    (REGISTRY, "hosts", ["github"], "exact host"),
    (REGISTRY, "hosts", ["127.0.0.1"], "exact host"),
    (REGISTRY, "network", {}, "unknown key"),
    (LOCK, "version", 2, "version"),
    (LOCK, "pi.sha256", "abc", "hex digits"),
    (LOCK, "pi.entrypoint", "other/cli.js", "pinned"),
    (LOCK, "legacy", [{"path": "~/x.ts"}], "sha256"),
]  # fmt: skip


def shipped(file):
    return (ROOT / "policy-src" / file).read_text()


def changed(file, path, value):
    content = parent = json.loads(shipped(file))
    *above, last = path.split(".")
    for key in above:
        parent = parent[key]
    if value is ABSENT:
        del parent[last]
    else:
        parent[last] = value
    return content


class Inputs(unittest.TestCase):
    def compile(self, file, content):
        folder = temp_folder(self.addCleanup)
        write(folder / "unattended-policy.json", {"version": 1, "packs": []})
        write(folder / file, content)
        return run(POLICYC, folder, "-o", folder / "out"), folder / "out/launch_tables.c"

    def test_each_fault_is_an_error_with_its_place(self):
        for file, path, value, message in FAULTS:
            with self.subTest(file=file, path=path, value=value):
                done, tables = self.compile(file, changed(file, path, value))
                self.assertEqual(done.returncode, 1, done.stderr)
                errors = [line for line in done.stderr.splitlines() if f"{file}:" in line]
                self.assertIn(message, "\n".join(errors))
                self.assertFalse(tables.exists())

    def test_a_file_of_ones_own_joins_the_shipped_ones(self):
        content = "\ufeff" + shipped(LOCAL).replace("1234", "11434").replace("\n", "\r\n")
        done, tables = self.compile("profiles/providers/ollama.json", content)
        self.assertEqual(done.returncode, 0, done.stderr)
        for name in ("ollama", "lmstudio"):
            self.assertIn(f'"provider", "{name}"', tables.read_text())
