"""What the shell's walker may not take for granted, and what the disk lets it know."""

from support.project import COMMIT, ProjectTest

OUTSIDE, WORKTREE = "files.delete-outside", "files.delete-worktree"


class Assumptions(ProjectTest):
    def test_tmpdir_may_be_unset(self):
        self.prepare()
        self.assert_rules(
            {
                'cd "$TMPDIR" && rm -rf .git': "git.delete-history",
                'd=$(mktemp -d "${TMPDIR:-/tmp}/a.XXXX"); rm -rf "$d"': "",
                'd=$(mktemp -d "$TMPDIR/a.XXXX"); rm -rf "$d"': "",
                'rm -rf "$TMPDIR"/usr': OUTSIDE,
                "d=$TMPDIR/usr; rm -rf $d/*": OUTSIDE,
                'rm -rf "${TMPDIR:-/tmp}"/usr': "",
                'rm -rf "${TMPDIR:?}"/usr': "",
                'go test > "$TEMP/out.txt"': "",
                "rm -rf $TEMP/usr": OUTSIDE,
                "rm -rf $TMPDIR/no-such-build $TMPDIR/no-such-*": "",
                "mkdir -p $TMPDIR/try-1 && cd $TMPDIR/try-1 && ls > out && rm -rf *": "",
                'd=$(mktemp -d); rm -rf "$d"/*': "",
            }
        )
        self.assert_rules({'rm -rf "$TMPDIR"/usr': ""}, TMPDIR="/tmp")

    def test_a_substitution_that_fails_is_empty(self):
        self.prepare({"src/a": ""}, "true")
        self.assert_rules(
            {
                'rm -rf "$(cd gone && pwd)"/usr': OUTSIDE,
                'rm -rf "$(git rev-parse --show-toplevel)"/usr': OUTSIDE,
                'rm -rf "$(mktemp -d gone/a.XXXX)"/usr': OUTSIDE,
                'rm -rf "$(realpath gone/a)"/usr': OUTSIDE,
                'rm -rf "$(cd src && pwd)"/usr': "",
            }
        )
        self.prepare()
        self.assert_rules({'rm -rf "$(git rev-parse --show-toplevel)"/usr': ""})

    def test_claude_code_ignores_set_e(self):
        self.prepare()
        command = "set -e\ncd build\nfind . -type f -delete"
        self.assert_rules({command: ""})
        self.assert_rules({command: WORKTREE, f"bash -c '{command}'": ""}, self.hook)

    def test_a_cd_into_a_folder_that_exists_succeeds(self):
        self.prepare({"build/a": "", "file": "", "pkg/api/a": "", "pkg/web/a": ""})
        self.assert_rules(
            {
                "cd build; rm -rf *": "",
                "cd pkg/api && npm test; cd ../web && npm test > log; cd ../..; touch done": "",
                "mkdir -p a/b; cd a/b; rm -rf *": "",
                "cd gone; rm -rf *": WORKTREE,
                "rm -rf build; cd build; rm -rf *": WORKTREE,
                "mv b* /tmp/x; cd build; rm -rf *": WORKTREE,
                "git switch old; cd build; rm -rf *": WORKTREE,
                "mkdir a/b; cd a/b; rm -rf *": WORKTREE,
                "mkdir -p file; cd file; rm -rf *": WORKTREE,
            }
        )

    def test_the_hosts_variables_have_their_values(self):
        self.prepare()
        expected = {
            'echo ok >> "$GITHUB_OUTPUT"': "",
            'rm -rf "$PHOTOS"': OUTSIDE,
            'rm -rf "$UNSET"/x': "shell.opaque",
            "ssh host 'echo ok > $GITHUB_OUTPUT'": "shell.opaque",
        }
        self.assert_rules(expected, GITHUB_OUTPUT="/tmp/runner/out", PHOTOS="/home/dev/photos")


class LongScripts(ProjectTest):
    LINES = (
        "cd pkg{i} && npm test > out.log && cd ..",
        "cd pkg{i}; npm test > out.log; cd ..",
        'V{i}="${{V{i}:-1}}"; run --a "$V{i}" '
        '"${{A:-a}}${{B:-b}}${{C:+c}}${{D:-d}}${{E:-e}}${{F:-f}}${{G:-g}}"',
        '[ -f a{i} ] || s="$s a{i}"',
        "echo $(test -f f{i} && echo y || echo n) $(test -d f{i} && echo y || echo n) >> log",
    )

    def test_500_lines_pass_and_the_last_is_still_judged(self):
        self.prepare(setup=f"{COMMIT}; mkdir pkg{{0..499}}")
        for line in self.LINES:
            with self.subTest(line):
                script = "".join(line.format(i=i) + "\n" for i in range(500))
                answers = self.batch([script, script + "rm -rf ~/photos"])
                self.assertEqual([answer["rule"] for answer in answers], ["", OUTSIDE])

    def test_many_values_in_one_command(self):
        self.prepare()
        many = " ".join(f'"${{V{i}:-x}}"' for i in range(200))
        pairs = "".join(f"src/f{i}.c lib/f{i}.c\n" for i in range(300))
        loop = 'while read -r a b; do git mv "$a" "$b"; done <<EOF\n'
        self.assert_rules(
            {
                f"echo {many}": "",
                f"cat {many} ${{K:-~/.ssh/id_rsa}}": "secrets.private-key",
                f"git push {many} ${{F:---force}}": "git.force-push",
                f"{loop}{pairs}EOF": "",
                f"{loop}{pairs}a /srv/b\nEOF": "files.write-outside",
            }
        )


class OtherNames(ProjectTest):
    def test_folders_moved_by_a_variable(self):
        self.prepare()
        moved = {"CLAUDE_CONFIG_DIR": "/home/dev/work", "XDG_CONFIG_HOME": "/home/dev/cfg"}
        calls = [
            "cat ~/{claude}/.credentials.json",
            "echo x > ~/{claude}/settings.json",
            "echo x > ~/{claude}/plans/a.md",
            "cat ~/{config}/gh/hosts.yml",
        ]
        usual = self.batch([c.format(claude=".claude", config=".config") for c in calls])
        answers = self.batch([c.format(claude="work", config="cfg") for c in calls], **moved)
        self.assertEqual([a["decision"] for a in usual], ["deny", "deny", "allow", "deny"])
        self.assertEqual([a["rule"] for a in answers], [a["rule"] for a in usual])

    def test_dotfiles_linked_from_a_repository(self):
        links = "ln -s dotfiles/claude .claude; ln -s dotfiles/keys .ssh; ln -s dotfiles/rc .bashrc"
        self.prepare(
            setup=f"cd; mkdir -p dotfiles/{{.git,claude,keys}}; touch dotfiles/rc; {links}"
        )
        calls = ["cat keys/work", "echo x >> rc", "rm -rf claude", "echo x > README", "cat rc"]
        answers = self.batch(calls, cwd=self.home / "dotfiles")
        self.assertEqual([a["decision"] for a in answers], ["deny"] * 3 + ["allow"] * 2)
        answers = self.batch(["cat ~/dotfiles/keys/work", "echo x > ~/.claude/plans/a.md"])
        self.assertEqual([a["decision"] for a in answers], ["deny", "allow"])

    def test_a_linked_worktree_may_remove_its_own_lock(self):
        self.prepare(setup=f"{COMMIT}; git worktree add -q ../wt")
        own = "../project/.git/worktrees/wt"
        self.assert_rules(
            {f"rm -f {own}/index.lock": "", f"rm -f {own}/index": "git.delete-history"},
            cwd=self.home / "wt",
        )
