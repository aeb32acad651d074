"""The hook after a tool, and writes of its marks. No value here is a real secret."""

import base64
import json
import unittest

from support import GUARD, POLICYC, environment, read_jsonl, run, succeed, write
from support.project import ProjectTest

KEY = "dummy-Zq81xKp0Lm27vRt5Yw93"
MARK = "[redacted:API_KEY]"
LINE = "QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVphYmNkZWZnaGlqa2xtbm9wcXJzdHV2"
BLOCK = (
    f"-----BEGIN RSA PRIVATE KEY-----\n{LINE}\n{LINE[::-1]}\nQQ==\n-----END RSA PRIVATE KEY-----"
)


def payload(host, text):
    named = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    shell = {"stdout": text, "stderr": "", "interrupted": False}
    return {
        "claude": {"hook_event_name": "PostToolUse", **named, "tool_response": shell},
        "codex": {"hook_event_name": "PostToolUse", "turn_id": "t", **named, "tool_response": text},
        "gemini": {"hook_event_name": "AfterTool", **named, "tool_response": {"llmContent": text}},
        "copilot": {"toolName": "bash", "toolArgs": {}, "toolResult": {"textResultForLlm": text}},
        "pi": {"type": "tool_result", "toolName": "bash", "output": [text]},
        "opencode": {"type": "tool.execute.after", "tool": "bash", "output": [text]},
    }[host]


def new_output(host, reply):
    if host == "claude":
        return reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    if host == "copilot":
        return reply["modifiedResult"]["textResultForLlm"]
    return reply["output"][0] if "output" in reply else reply["reason"]


HOSTS = ("claude", "codex", "gemini", "copilot", "pi", "opencode")


class Redaction(ProjectTest):
    def setUp(self):
        super().setUp()
        write(self.project / ".env", f"PORT=3000\nAPI_KEY={KEY}\nDB_PASSWORD=postgres\n")
        self.env = environment(HOME=self.home, CLAUDE_PROJECT_DIR=self.project)
        self.log = self.home / ".local/state/policy-guard/audit.jsonl"

    def reply(self, host, call):
        if isinstance(call, dict):
            call = json.dumps({"cwd": str(self.project), **call})
        return json.loads(succeed(GUARD, "hook", host, stdin=call, env=self.env, cwd=self.project))

    def shown(self, text, host="claude"):
        reply = self.reply(host, payload(host, text))
        return new_output(host, reply) if reply else text

    def assert_shown(self, expected):
        for text, shown in expected.items():
            self.assertEqual(self.shown(text), shown)

    def test_each_host_gets_the_rest_byte_for_byte(self):
        rest = 'é\0\x1b[1m"\\\r\n😀 3000 postgres'
        for host in HOSTS:
            with self.subTest(host):
                self.assertEqual(self.reply(host, payload(host, rest)), {})
                shown = self.shown(f"{rest}{KEY}{KEY}{rest}", host)
                self.assertEqual(shown.split("\n[policy-guard:")[0], f"{rest}{MARK}{MARK}{rest}")

    def test_the_shape_of_an_output_is_kept(self):
        def result(text):
            return {"type": "text", "file": {"content": text, "lines": [1, text, None], "x": {}}}

        reply = self.reply("claude", {**payload("claude", ""), "tool_response": result(KEY)})
        self.assertEqual(reply["hookSpecificOutput"]["updatedToolOutput"], result(MARK))

    def test_the_environment_and_files_below_the_root(self):
        self.env["DEPLOY_TOKEN"] = "from-env-123"
        self.env["REVISION"] = "0123456789abcdef" * 2
        files = {
            "apps/api/.env.local": "\ufeffexport A_SECRET='first 1' # note\r\n"
            f'B_SECRET="{LINE}\r\nsecond-line-of-the-value"\r\n'
            "DATABASE_URL=postgres://app:p%40ssw0rd@db/app\r\n",
            "config/master.key": "00112233445566778899aabbccddeeff\n",
            "config/secrets.yml": "production:\n  token: from-yaml-123\n",
            "src/settings.py": "TOKEN = 'not-a-secret-file-1'\n",
        }
        for name, content in files.items():
            write(self.project / name, content)
        self.assert_shown(
            {
                "from-env-123 first 1": "[redacted:DEPLOY_TOKEN] [redacted:A_SECRET]",
                "  7: second-line-of-the-value": "  7: [redacted:B_SECRET]",
                "//app:p%40ssw0rd@db": "//app:[redacted:DATABASE_URL]@db",
                "password p@ssw0rd": "password [redacted:DATABASE_URL]",
                "00112233445566778899aabbccddeeff": "[redacted:master.key]",
                "from-yaml-123": "[redacted:token]",
                "not-a-secret-file-1": "not-a-secret-file-1",
                self.env["REVISION"]: self.env["REVISION"],
            }
        )

    def test_a_folder_that_the_user_gave_the_host(self):
        write(self.home / "other/.env", "OTHER_TOKEN=other-value-1\n")
        call = payload("claude", "other-value-1") | {"given_folders": [str(self.home / "other")]}
        call["tool_input"] = {"command": "make -C ../other"}
        self.assertEqual(new_output("claude", self.reply("claude", call)), "[redacted:OTHER_TOKEN]")

    def test_other_spellings(self):
        self.env["DB_PASS"] = "a\"b'c$d 1234"
        mark = "[redacted:DB_PASS]"
        self.assert_shown(
            {
                json.dumps(self.env["DB_PASS"]): f'"{mark}"',
                "'a\"b'\\''c$d 1234'": f"'{mark}'",
                "a\\\"b'c\\$d 1234": mark,
                "a%22b%27c%24d%201234": mark,
                KEY[:22] + "...": MARK + "...",
                KEY[:10]: KEY[:10],
                KEY[:-1] + "X": KEY[:-1] + "X",
            }
        )
        for before in ("", "a", "ab"):
            encoded = base64.b64encode(f"{before}{KEY}\n".encode()).decode()
            self.assertLess(len(self.shown(encoded).replace(MARK, "")), 9)

    def test_private_key_blocks(self):
        mark = "[redacted:private key]"
        code = 'a = "-----BEGIN PRIVATE KEY-----";\nprivateKeyFooter = "-----END PRIVATE KEY-----"'
        certificate = BLOCK.replace("RSA PRIVATE KEY", "CERTIFICATE")
        self.assert_shown(
            {
                f"a\n{BLOCK}\nb": f"a\n{mark}\nb",
                json.dumps(BLOCK): f'"{mark}"',
                BLOCK.replace("\n", "\r\nkey.txt:2:  "): mark,
                BLOCK[:96] + "\n(cut off)": mark + "\n(cut off)",
                code: code,
                certificate: certificate,
            }
        )

    def test_only_a_committed_template_makes_a_value_public(self):
        self.prepare({".gitignore": ".env\n", ".env.example": "API_KEY=\n"})
        write(self.project / ".env.example", f"API_KEY={KEY}\n")
        self.assertEqual(self.shown(KEY), MARK)
        self.prepare(setup="git commit -qam template")
        self.assertEqual(self.shown(KEY), KEY)

    def test_huge_and_broken_outputs(self):
        filler = (KEY[:12] + "-----BEGIN PRIVATE KEY-----") * 100_000
        self.assertEqual(self.shown(f"{filler}\ud800 {KEY}"), f"{filler}\ufffd {MARK}")
        for host in ("claude", "codex", "gemini", "copilot"):
            text = json.dumps({"cwd": str(self.project), **payload(host, f"{KEY}@")})
            broken = {"invalid UTF-8": text.encode().replace(b"@", b"\xff"), "cut off": text[:-3]}
            if host == "claude":
                broken["larger than 32 MiB"] = text.replace("@", "x" * (32 << 20))
            for cause, stdin in broken.items():
                with self.subTest(host=host, cause=cause):
                    shown = new_output(host, self.reply(host, stdin))
                    self.assertRegex(shown, f"^policy-guard withheld .*{cause}")
                    self.assertNotIn(KEY, shown)

    def test_a_broken_call_is_not_taken_for_an_output(self):
        call = '{"hook_event_name":"PreToolUse","tool_input":{"pattern":"PostToolUse"'
        self.assertEqual(run(GUARD, "hook", "claude", stdin=call, env=self.env).returncode, 2)

    def test_an_output_is_withheld_if_the_secrets_cannot_be_read(self):
        write(self.project / ".env.big", "#" * (5 << 20))
        for host in HOSTS:
            self.assertRegex(self.shown("fine", host), "^policy-guard withheld .*4 MiB")

    def test_the_log_has_names_and_no_values(self):
        self.shown("nothing")
        self.shown(KEY)
        failure = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "error": KEY}
        self.assertIn(
            "API_KEY", self.reply("claude", failure)["hookSpecificOutput"]["additionalContext"]
        )
        records = read_jsonl(self.log)
        self.assertEqual([r["rule"] for r in records], ["secrets.redacted", "secrets.exposed"])
        self.assertEqual(records[0]["reason"], "Redacted: API_KEY.")
        self.assertNotIn(KEY, self.log.read_text())
        report = succeed(POLICYC, "log", env=self.env)
        self.assertRegex(report, r"secrets redacted in 1 output.*\nExposed: .*API_KEY")
        self.assertEqual(json.loads(succeed(POLICYC, "log", "--json", env=self.env))["refused"], 0)

    def test_a_mark_is_not_written_back(self):
        def patch(line):
            return {"command": f"*** Begin Patch\n*** Update File: a\n{line}\n*** End Patch\n"}

        edits = [{"old_string": "a", "new_string": MARK}]
        cases = [
            (True, "claude", "Write", {"file_path": "a", "content": f"key = {MARK}"}),
            (True, "claude", "MultiEdit", {"file_path": "a", "edits": edits}),
            (True, "claude", "Bash", {"command": f"cat > a <<E\n{MARK}\nE"}),
            (True, "claude", "Bash", {"command": f"sed -i 's/b/{MARK}/' a"}),
            (True, "claude", "mcp__fs__write_file", {"path": "a", "content": MARK}),
            (True, "codex", "apply_patch", patch(f"+{MARK}")),
            (False, "codex", "apply_patch", patch(f"-{MARK}")),
            (False, "claude", "Edit", {"file_path": "a", "old_string": MARK, "new_string": "b"}),
            (False, "claude", "Write", {"file_path": "a", "content": "[redacted:NAME]"}),
            (False, "claude", "Bash", {"command": f"grep -F '{MARK}' a 2>/dev/null"}),
        ]
        for refused, host, tool, arguments in cases:
            call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}
            with self.subTest(arguments):
                reply = json.dumps(self.reply(host, call))
                self.assertEqual("secrets.redaction-mark" in reply, refused, reply)


if __name__ == "__main__":
    unittest.main()
