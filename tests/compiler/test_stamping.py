"""policyc makes a program by writing a policy's image into a blank, with no other tool."""

import json
import shutil

from policies import PolicyTest, path_rule, rule

from support import (
    BIN,
    BLANKS,
    CORPUS,
    GUARD,
    LAUNCH,
    POLICYC,
    ROOT,
    SANITIZED,
    batch,
    environment,
    read_jsonl,
    run,
    succeed,
    temp_folder,
    write,
)

PROGRAMS = ("policy-guard", "policy-launch")
SLOT_MARK = b"policy-guard: the image slot\0"
FORMAT_OFFSET = 32
# Of the large policy's rules. Both builds lay out the same tables, so the slow one takes fewer.
FIFTH = 1_000 if SANITIZED else 10_000


def claude_payload(command, cwd):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return json.dumps({"hook_event_name": "PreToolUse", "cwd": str(cwd), **call})


class StampedAndLinked(PolicyTest):
    """The programs in bin/ are linked from the C that policyc generates for policy-src."""

    @classmethod
    def setUpClass(cls):
        home = temp_folder(cls.addClassCleanup)
        cls.out = home / "with space"
        cls.env = environment(HOME=home, PATH=home)
        succeed(POLICYC, "build", ROOT / "policy-src", "-o", cls.out, env=cls.env)

    def test_only_the_programs_are_left(self):
        self.assertEqual({path.name for path in self.out.iterdir()}, set(PROGRAMS))

    def test_the_guards_answer_every_case_alike(self):
        files = [*sorted(ROOT.glob("tests/cases/*.jsonl")), CORPUS]
        cases = [case for path in files for case in read_jsonl(path)]
        linked = batch(cases, GUARD, "--matches")
        self.assertEqual({answer["decision"] for answer in linked}, {"allow", "ask", "deny"})
        stamped = batch(cases, self.out / "policy-guard", "--matches")
        self.assertEqual([c for c, a, b in zip(cases, linked, stamped) if a != b], [])

    def test_the_guards_name_the_same_policy_and_sources(self):
        for words in (["--version"], ["explain", "--json", "--", "git stash drop; cat .env"]):
            linked = run(GUARD, *words).stdout
            self.assertRegex(linked, r"\(policy \w+\)|packs/\w+\.json")
            self.assertEqual(run(self.out / "policy-guard", *words).stdout, linked)

    def test_the_launchers_agree(self):
        for words in (["--version"], ["status", "--json"]):
            linked = run(LAUNCH, *words, env=self.env).stdout
            self.assertTrue(linked)
            self.assertEqual(run(self.out / "policy-launch", *words, env=self.env).stdout, linked)


class WithAnEmptyPath(PolicyTest):
    def setUp(self):
        self.home = self.folder()
        self.env = environment(HOME=self.home, PATH=self.folder(), CC="/no/such/compiler")
        self.source = self.policy(rules=[rule("make deploy")])

    def policyc(self, *arguments, **options):
        return succeed(POLICYC, *arguments, env=self.env, cwd=self.home, **options)

    def test_install(self):
        self.policyc("install", "claude", "--policy", self.source)
        guard = self.home / ".local/share/policy-guard/installed/user/policy-guard"
        self.assert_verdicts(guard, [("make deploy", "deny my.rule"), ("make", "allow")])

    def test_diff(self):
        call = json.dumps({"command": "make deploy"})
        report = self.policyc("diff", self.policy(), self.source, "-", stdin=call)
        self.assertIn("my.rule: allow -> deny (1)", report)

    def test_replay(self):
        call = {"type": "tool_use", "name": "Bash", "input": {"command": "make deploy"}}
        entry = {"type": "assistant", "cwd": str(self.home), "message": {"content": [call]}}
        transcript = write(self.home / "session.jsonl", json.dumps(entry) + "\n")
        report = json.loads(self.policyc("replay", transcript, "--policy", self.source, "--json"))
        self.assertEqual((report["calls"], report["refused"]), (1, 1))


class Blanks(PolicyTest):
    def assert_refuses_everything(self, guard):
        for words, stdin in [
            ([], claude_payload("ls", "/tmp")),
            (["hook", "claude"], claude_payload("ls", "/tmp")),
            (["check", "--", "ls"], ""),
            (["batch"], json.dumps({"command": "ls"})),
        ]:
            done = run(guard, *words, stdin=stdin)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("is a blank with no policy", done.stderr)

    def with_another_format(self, program):
        content = bytearray(program.read_bytes())
        content[content.index(SLOT_MARK) + FORMAT_OFFSET] ^= 1
        return bytes(content)

    def test_a_blank_guard_refuses(self):
        self.assert_refuses_everything(BLANKS / "blank-guard")

    def test_a_guard_with_another_versions_image_refuses(self):
        changed = self.with_another_format(self.build(self.policy()))
        self.assert_refuses_everything(write(self.folder() / "guard", changed, 0o755))

    def test_a_blank_launcher_refuses(self):
        done = run(BLANKS / "blank-launcher", "status", env=environment(HOME=self.folder()))
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("is a blank with no policy", done.stderr)

    def test_a_damaged_blank_is_named(self):
        prefix, out = self.folder(), self.folder()
        policyc = write(prefix / "bin/policyc", POLICYC.read_bytes(), 0o755)
        shutil.copytree(BIN.parent / "share", prefix / "share")
        blank = BLANKS / "blank-guard"
        cut_off = blank.read_bytes()[: blank.stat().st_size // 2]
        for content in (b"", cut_off, self.with_another_format(blank)):
            write(prefix / "lib/policy-guard/blank-guard", content)
            done = run(policyc, "build", self.policy(), "-o", out)
            self.assertEqual((done.returncode, list(out.iterdir())), (1, []))
            self.assertIn("blank-guard is damaged or belongs to another version", done.stderr)


class Size(PolicyTest):
    def test_fifty_thousand_rules_fit_beside_the_packs_and_all_match(self):
        shapes = ["tool{}x run", "make target{}", "git verb{}"]
        commands = [shapes[n % 3].format(n) for n in range(3 * FIFTH)]
        shapes = ["/home/dev/project/d{}/*", "**/*.e{}", "/home/dev/project/p{}-*", "/tmp/f{}"]
        globs = [shapes[n % 4].format(n) for n in range(2 * FIFTH)]

        def texts(subject):
            return {
                "id": subject,
                "reason": f"{subject} is shared with other teams, and a change there reaches them.",
                "instead": f"Leave {subject} alone, and tell the user what you would have done.",
            }

        rules = [rule(command, **texts(command)) for command in commands]
        paths = [path_rule([glob], **texts(glob)) for glob in globs]
        guard = self.build(self.policy(packs="all", rules=rules, paths=paths))
        files = [{"tool": "write", "path": glob.replace("*", "x")} for glob in globs]
        answers = batch([*commands, *files, "make target2", "tool1x run"], guard)
        self.assertTrue([answer["rule"] for answer in answers] == [*commands, *globs, "", ""])

    def test_tables_past_the_slot_keep_the_old_programs(self):
        out = self.folder()
        old = [write(out / name, "old") for name in PROGRAMS]
        rules = [rule(f"tool{n}", id=f"r{n}", reason=f"{n}" + "." * 2**20) for n in range(32)]
        done = run(POLICYC, "build", self.policy(rules=rules), "-o", out)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(
            done.stderr, r"policy is too large: its tables take \d+ bytes, .* 33554432"
        )
        self.assertEqual(sorted(out.iterdir()), old)
        self.assertEqual([path.read_text() for path in old], ["old", "old"])
