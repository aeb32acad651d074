"""The adapters for Pi and OpenCode, when the guard misbehaves. The real hosts are in tests/e2e/."""

import json
import shutil
import unittest

from hooks import ASKED, DENIED, DENIED_RULE, HomeTest

from support import GUARD, ROOT, succeed, write

PRELUDE = """
const [adapters, guard] = process.argv.slice(1);
const { connect } = await import(`${adapters}/guard-client.mjs`);
const { guardPi } = await import(`${adapters}/pi.mjs`);
const { guardOpenCode } = await import(`${adapters}/opencode.mjs`);
const cwd = process.cwd();
const bash = (command) => ({ type: "tool_call", toolName: "bash", input: { command }, cwd });
const print = (value) => console.log(JSON.stringify(value));
"""


@unittest.skipUnless(shutil.which("node"), "node is not installed")
class Adapters(HomeTest):
    def script(self, code, guard=GUARD):
        """What the code prints. That node exits shows that no guard keeps its host alive."""
        argv = ["node", "--input-type=module", "-e", PRELUDE + code]
        adapters = (ROOT / "runtime/hosts/adapters").as_uri()
        return json.loads(succeed(*argv, adapters, guard, env=self.env, cwd=self.project))

    def fake_guard(self, body):
        return write(self.home / "fake-guard", f"#!/bin/sh\n{body}\n", 0o755)

    def test_calls_at_once_get_their_own_answers(self):
        answers = self.script(f"""
            const client = connect(guard, ["hook", "pi", "--lines"]);
            const commands = Array(100).fill(["echo " + "a".repeat(9000), "{DENIED}"]).flat();
            print(await Promise.all(commands.map((command) => client.ask(bash(command)))));""")
        self.assertEqual([answer.get("block") for answer in answers], [None, True] * 100)

    def test_a_guard_that_misbehaves_refuses(self):
        for body, cause in (
            ("echo broken >&2; exit 2", "broken"),
            ("read -r line; exit 0", "ended with 0"),
            ("read -r line; echo '{\"block\":false}'", "not understood"),
            ("read -r line; echo", "not understood"),
        ):
            answer = self.script(
                'print(await connect(guard, []).ask(bash("ls")));', self.fake_guard(body)
            )
            self.assertTrue(answer["block"])
            self.assertIn(cause, answer["reason"])

    def test_a_guard_that_stalls_refuses_and_is_replaced(self):
        guard = self.fake_guard("read -r a; case $a in *stall*) read -r b ;; esac; echo '{}'")
        code = """
            const client = connect(guard, []);
            const wait = setTimeout;
            globalThis.setTimeout = (action) => wait(action, 50);
            const stalled = await client.ask(bash("stall"));
            globalThis.setTimeout = wait;
            print([stalled, await client.ask(bash("ls"))]);"""
        stalled, later = self.script(code, guard)
        self.assertIn("in time", stalled["reason"])
        self.assertEqual(later, {})

    def test_pi_asks_its_user_only_about_an_ask(self):
        answers = self.script(f"""
            let handle;
            const pi = {{ on: (_, handler) => (handle = handler) }};
            await guardPi(pi, {{ guard, attended: true }});
            const user = (hasUI, yes) => ({{ cwd, hasUI, ui: {{ confirm: async () => yes }} }});
            print([
              await handle(bash("{ASKED}"), user(true, true)),
              await handle(bash("{ASKED}"), user(true, false)),
              await handle(bash("{ASKED}"), user(false, true)),
              await handle(bash("{DENIED}"), user(true, true)),
            ]);""")
        self.assertEqual(
            [answer and answer["block"] for answer in answers], [None, True, True, True]
        )

    def test_pi_judges_the_names_that_a_read_falls_back_on(self):
        for name in ("it\u2019s", "e\u0301", "1\u202fPM.png"):
            (self.project / name).symlink_to(".env")
        answers = self.script("""
            let handle;
            await guardPi({ on: (_, handler) => (handle = handler) }, { guard });
            const read = (path) => handle({ toolName: "read", input: { path } }, { cwd });
            print(await Promise.all(["it's", "\\u00e9", "1 PM.png"].map(read)));""")
        for answer in answers:
            self.assertIn(DENIED_RULE, answer["reason"])

    def test_opencode_starts_without_its_guard_and_then_refuses(self):
        code = """
            const before = guardOpenCode({ directory: cwd }, { guard });
            print(await before({ tool: "todowrite" }, { args: {} }).then(() => "ran", String));"""
        self.assertEqual(self.script(code), "ran")
        self.assertIn("ENOENT", self.script(code, self.home / "absent"))
