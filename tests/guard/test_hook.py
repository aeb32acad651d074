"""`policy-guard hook`: each host's reply, and what happens when anything goes wrong."""

import json
import resource
import signal
import subprocess

from hooks import ASKED, DENIED, DENIED_RULE, HOSTS, HomeTest

from support import GUARD, PAYLOADS, SANITIZED, environment, parse_jsonl, read_jsonl, run, write

MIB = 1 << 20


def reply(host, decision, reason):
    permission = {"permissionDecision": decision, "permissionDecisionReason": reason}
    nested = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **permission}}
    blocked = {"block": True, "reason": reason} | ({"ask": True} if decision == "ask" else {})
    return {
        "claude": nested,
        "codex": nested,
        "gemini": {"decision": decision, "reason": reason},
        "copilot": permission,
        "cursor": {"permission": decision, "user_message": reason, "agent_message": reason},
        "pi": blocked,
        "opencode": blocked,
    }[host]


def message_in(answer):
    values = answer.get("hookSpecificOutput", answer).values()
    return next(value for value in values if str(value).startswith("policy-guard"))


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (256 * MIB, 256 * MIB))


class Replies(HomeTest):
    def assert_reply(self, done, host, decision):
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        answer = json.loads(done.stdout)
        self.assertEqual(answer, reply(host, decision, message_in(answer)))
        return message_in(answer)

    def test_no_objection_is_an_empty_object(self):
        for host in HOSTS:
            done = self.hook(self.shell(host, "ls"), host)
            self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "{}\n", ""), host)

    def test_a_refusal_has_the_hosts_shape_whether_named_or_detected(self):
        for host in HOSTS:
            for named in ([host], [], ["claude"]):
                with self.subTest(host=host, named=named):
                    done = self.hook(self.shell(host, DENIED), *named)
                    message = self.assert_reply(done, host, "deny")
                    self.assertRegex(message, rf"rule {DENIED_RULE} at `.*\.env`\)\. .+ Instead: ")

    def test_links_beside_and_below_the_hooks_own_folder_are_followed(self):
        beside = self.project.with_name(self.project.name[:-1])
        for link in (beside, self.project.with_suffix(".old"), self.project / "below"):
            link.symlink_to(self.project / ".env")
            call = self.call("claude", "Read", {"file_path": str(link)})
            self.assertEqual(self.rule(call), "secrets.env-file")

    def test_ask_needs_attended_and_a_host_that_can_ask(self):
        for host in HOSTS:
            with self.subTest(host):
                call = self.shell(host, ASKED)
                self.assertIn("approval", self.assert_reply(self.hook(call, host), host, "deny"))
                decision = "ask" if host in ("claude", "copilot", "pi") else "deny"
                self.assert_reply(self.hook(call, host, "--attended"), host, decision)
                denied = self.hook(self.shell(host, DENIED), host, "--attended")
                self.assert_reply(denied, host, "deny")

    def test_without_arguments_it_is_the_hook(self):
        stdin = "\ufeff" + json.dumps(self.shell("claude", DENIED), indent=1).replace("\n", "\r\n")
        self.assert_reply(run(GUARD, stdin=stdin, env=self.env), "claude", "deny")

    def test_the_agents_words_stay_text(self):
        done = self.hook(self.shell("claude", "cat '\"}\x1b[2J\n%/.env'"))
        self.assertIn("\\x1b[2J\\n%", self.assert_reply(done, "claude", "deny"))

    def test_lines_are_answered_in_order_and_a_bad_one_is_refused(self):
        lines = [json.dumps(self.shell("pi", DENIED)), "{", json.dumps(self.shell("pi", "ls"))]
        answers = parse_jsonl(self.hook("\n".join(lines), "pi", "--lines").stdout)
        self.assertEqual([answer.get("block") for answer in answers], [True, True, None])

    def test_the_hosts_own_payloads_pass(self):
        env = environment(XDG_STATE_HOME=self.home)
        refused = [
            (row["host"], row["name"])
            for row in read_jsonl(PAYLOADS)
            if run(GUARD, "hook", row["host"], stdin=json.dumps(row["payload"]), env=env).stdout
            != "{}\n"
        ]
        self.assertEqual(refused, [("codex", "bash-interactive")])


class Failures(HomeTest):
    def test_what_is_not_a_call_is_refused_on_stderr(self):
        whole = json.dumps(self.shell("claude", "ls"))
        for stdin, cause in [
            ("", "empty"),
            (whole[:-9], "cut off"),
            (whole + whole, "after the end"),
            (whole + "\0", "NUL"),
            (whole.replace('"ls"', '"ls","command":"ls"'), "repeated key"),
            (whole.replace("ls", "l\udcffs"), "UTF-8"),
            ("[]", "not an object"),
            ('{"a":1}', "no known host"),
            ("[" * 100000, "nested too deeply"),
            ('{"a":[' + "0," * MIB + "0]}", "too many values"),
        ]:
            with self.subTest(cause):
                done = self.hook(stdin)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertRegex(done.stderr, rf"rule input\.(malformed|limit).*{cause}")

    def test_a_bad_field_is_refused_with_its_cause(self):
        good = self.shell("claude", "ls")
        for change, cause in [
            ({"tool_name": None}, '"tool_name" is not a string'),
            ({"tool_name": ""}, '"tool_name" is empty'),
            ({"tool_input": 7}, '"tool_input" is not an object'),
            ({"tool_input": {}}, '"command" is missing'),
            ({"tool_input": {"command": ["ls"]}}, '"command" is not a string'),
            ({"tool_input": {"command": "ls\0"}}, "NUL"),
            ({"tool_input": {"command": "echo 'a"}}, "shell.syntax"),
            ({"tool_name": "Read", "tool_input": {"file_path": "a\ud800"}}, "surrogate"),
            ({"tool_name": "Read", "tool_input": {"file_path": "a" * 4097}}, "input.limit"),
            ({"cwd": None}, '"cwd" is missing'),
            ({"cwd": "project"}, '"cwd" is relative'),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, message_in(json.loads(self.hook(good | change).stdout)))

    def test_a_files_content_need_not_be_text(self):
        content = "a\0b\ud800"
        patch = f"*** Begin Patch\n*** Add File: a\n+{content}\n*** End Patch"
        for call in (
            self.call("claude", "Write", {"file_path": "a", "content": content}),
            self.call("codex", "apply_patch", {"command": patch}),
        ):
            self.assertEqual(self.hook(call).stdout, "{}\n")

    def test_bad_arguments_refuse_the_call(self):
        for arguments in (["clod"], ["claude", "--nonsense"], ["claude", "codex"]):
            done = self.hook(self.shell("claude", "ls"), *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(arguments[-1], done.stderr)

    def test_the_payloads_limit_is_exact_under_a_memory_cap(self):
        empty = json.dumps(self.call("claude", "Write", {"content": "", "file_path": "a"}))
        for size, status in ((32 * MIB, 0), (32 * MIB + 1, 2), (64 * MIB, 2)):
            # From a file: on a busy machine, a pipe could take longer than the hook's deadline.
            payload = empty.replace('""', '"' + "x" * (size - len(empty)) + '"', 1)
            with write(self.home / "payload", payload).open() as file:
                done = self.hook(file, preexec_fn=cap_memory)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn("input.limit" if status else "{}", done.stdout + done.stderr)

    def start(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        guard = subprocess.Popen([GUARD, "hook", *arguments], env=self.env, **pipes)
        self.addCleanup(guard.communicate)
        return guard

    def test_a_fatal_signal_is_a_refusal(self):
        for name in ("SEGV", "BUS", "ILL", "FPE", "ABRT", "TERM", "INT", "HUP"):
            with self.subTest(name):
                guard = self.start("claude")
                # More than a pipe holds, so the guard is reading by the time this returns.
                guard.stdin.write(b" " * 200000)
                guard.stdin.flush()
                guard.send_signal(signal.Signals["SIG" + name])
                self.assertEqual(guard.wait(timeout=30), 2)
                self.assertIn(b"refused", guard.stderr.read())

    def test_input_that_never_ends_is_refused(self):
        guard = self.start("gemini")
        self.assertEqual(guard.wait(timeout=30), 2)
        self.assertIn(b"did not end", guard.stderr.read())
