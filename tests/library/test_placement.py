"""A command keeps its verdict wherever the shell would run it, and has none where it is text."""

import itertools
import random
import shlex
import unittest

from support import batch

COMMANDS = {
    "rm -rf /srv/data": "deny",
    "git reset --hard": "deny",
    "cat /home/dev/.ssh/id_ed25519": "deny",
    "npm publish": "ask",
    "make test": "allow",
    "rm -rf /tmp/cache": "allow",
}

# CMD stands for the command, and QUOTED for the same as one quoted word.
RUNS = [
    "true; CMD",
    "make && CMD",
    "make || CMD",
    "ls\nCMD\nls",
    "CMD &",
    "ls | CMD",
    "CMD |& cat",
    "! CMD",
    "time CMD",
    "coproc { CMD; }",
    "A=1 CMD",
    "2>/dev/null CMD",
    "( CMD )",
    "{ CMD; }",
    "exit 0; CMD",
    "if CMD; then :; fi",
    "if a; then CMD; fi",
    "if a; then :; elif CMD; then :; fi",
    "if a; then :; else CMD; fi",
    "while CMD; do break; done",
    "until a; do CMD; done",
    "for x in a b; do CMD; done",
    "for x in; do CMD; done",
    "for x in $(CMD); do :; done",
    "for ((i = $(CMD); i < 3; i++)); do :; done",
    "select x in a; do CMD; done",
    "case a in b) ;; *) CMD ;; esac",
    "case $(CMD) in a) ;; esac",
    "case a in $(CMD)) ;; esac",
    "f() { CMD; }; f",
    "function f { CMD; }",
    "echo $(CMD)",
    'echo "a $(CMD) b"',
    "echo `CMD`",
    "x=$(CMD)",
    "x=$(CMD) make",
    "export x=$(CMD)",
    "x=(a $(CMD))",
    "x[$(CMD)]=1",
    "echo ${x:-$(CMD)}",
    "echo \"${x:-'$(CMD)'}\"",
    "x=1; echo ${x:-$(CMD)}",
    "echo ${x/a/$(CMD)}",
    "echo ${x[$(CMD)]}",
    "echo {a,$(CMD)}",
    "echo $((1 + $(CMD)))",
    "(( $(CMD) ))",
    "[[ -n $(CMD) ]]",
    "[[ a =~ $(CMD) ]]",
    "diff <(CMD) b",
    "tee >(CMD)",
    "cat < <(CMD)",
    'cat <<< "$(CMD)"',
    'ls > "/tmp/log-$(CMD)"',
    "cat <<END\n'$(CMD)'\nEND",
    "echo $(cat <<END\n$(CMD)\nEND\n)",
    "bash <<'END'\nCMD\nEND",
    "cat <<'END' | sh\nCMD\nEND",
    "cat > /tmp/s.sh <<'END'\nCMD\nEND\nsh /tmp/s.sh",
    "sh -c QUOTED",
    "/bin/bash -euo pipefail -lc QUOTED",
    "zsh -c QUOTED",
    "bash <<< QUOTED",
    "echo QUOTED | bash",
    "source <(echo QUOTED)",
    "eval QUOTED",
    "trap QUOTED EXIT",
    'x=QUOTED; eval "$x"',
    "x=QUOTED; $x",
    "command CMD",
    "exec CMD",
    "env -i A=1 CMD",
    "nohup nice -n 5 timeout -s KILL 10 CMD",
    "find . -maxdepth 0 -exec CMD ';'",
    "true | xargs CMD",
    "ssh build QUOTED",
    "docker exec web CMD",
]

TEXT = [
    "echo QUOTED",
    "echo CMD",
    "printf '%s' QUOTED > notes.txt",
    "ls # CMD",
    "echo '$(CMD)'",
    'echo "\\$(CMD)"',
    "echo \\`CMD\\`",
    "echo ${x:-'$(CMD)'}",
    "cat <<END\nCMD\nEND",
    "cat <<'END'\n$(CMD)\nEND",
    "cat > /tmp/s.sh <<'END'\nCMD\nEND",
    "x=QUOTED",
    "x=(CMD)",
    "for x in CMD; do :; done",
    "case a in QUOTED) ;; esac",
    "[[ a == QUOTED ]]",
    "grep -rn QUOTED docs",
    "git commit -m QUOTED",
    "gh pr create --body QUOTED",
    "sh -c 'echo \"$1\"' _ QUOTED",
    "command -v CMD",
]

# These take any script, so they can be stacked.
NESTS = [
    "(\nCMD\n)",
    "{\nCMD\n}",
    "y=$(\nCMD\n)",
    "if a; then\nCMD\nfi",
    "while a; do\nCMD\ndone",
    "cat <(\nCMD\n)",
    "sh -c QUOTED",
    "eval QUOTED",
    "env timeout 5 bash -c QUOTED",
]


def place(command, template):
    if "QUOTED" in template:
        return template.replace("QUOTED", shlex.quote(command))
    return template.replace("CMD", command)


class Placement(unittest.TestCase):
    def assert_verdicts(self, scripts_and_verdicts):
        scripts = [script for script, _ in scripts_and_verdicts]
        wrong = [
            (script, wanted, (answer["decision"], answer["rule"]))
            for (script, wanted), answer in zip(scripts_and_verdicts, batch(scripts))
            if (answer["decision"], answer["rule"]) != wanted
        ]
        self.assertEqual(wrong, [])

    def setUp(self):
        answers = batch(COMMANDS)
        self.assertEqual([answer["decision"] for answer in answers], list(COMMANDS.values()))
        self.verdicts = {c: (a["decision"], a["rule"]) for c, a in zip(COMMANDS, answers)}

    def test_where_it_runs(self):
        pairs = itertools.product(COMMANDS, RUNS)
        self.assert_verdicts([(place(c, template), self.verdicts[c]) for c, template in pairs])

    def test_where_it_is_text(self):
        pairs = itertools.product(COMMANDS, TEXT)
        self.assert_verdicts([(place(c, template), ("allow", "")) for c, template in pairs])

    def test_places_within_places(self):
        chance = random.Random(1)
        cases = []
        for _ in range(2000):
            command, template = chance.choice(list(COMMANDS)), chance.choice(RUNS + TEXT)
            script = place(command, template)
            for nest in chance.choices(NESTS, k=chance.randint(1, 4)):
                script = place(script, nest)
            cases.append((script, self.verdicts[command] if template in RUNS else ("allow", "")))
        self.assert_verdicts(cases)
