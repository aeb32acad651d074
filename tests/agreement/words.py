"""Random words for generated scripts: every kind of quoting and expansion, over a few variables.

No text here holds a > or spells the name or path of a real program, so no value can do harm,
wherever a shell ends up using it.
"""

import random

VARIABLES = ["u", "v", "w"]
ARRAYS = ["xs", "ys"]
PLAIN = ["a", "b", "ab", "aba", "a.x", "b.a.x", "sub/in", "a:b", "a,b", "-a", "a=b", "1", "2", "é"]
AWKWARD = ["", "a b", " a  b ", "a\nb", "*", "?.x", "[ab]", "{a,b}", "~", "$u", "a\\b", "'", '"']
AWKWARD += [":a::b:", "a;b", "#", "&", "(", ")", "}", "`"]
PATTERNS = ["a", "b", "*", "?", "a*", "*a", "*.", ".*", "*/", "/*", "[ab]", "[!a]", "ab"]

# Features that zsh reads in another way. docs/shell.md describes them.
BASH_ONLY = {"unquoted_expansion", "parameter_as_pattern", "element", "element_assignment"}
BASH_ONLY |= {"pipeline_ending_in_shell", "indirect", "read_many", "attribute", "nothing"}
BASH_ONLY |= {"quoted_operand", "odd_word", "tilde", "other_operator", "coproc"}


def single_quoted(text):
    return "'" + text.replace("'", "'\\''") + "'"


def escaped(text, special):
    return "".join("\\" + char if char in special else char for char in text)


class Words:
    """With `portable`, only what bash and zsh read alike. A subclass supplies `commands`."""

    def __init__(self, seed, portable=False):
        self.random = random.Random(seed)
        self.portable = portable
        self.fuel = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def in_bash(self, *choices):
        return () if self.portable else choices

    def one_of(self, weights):
        """Calls one of the methods that `weights` names."""
        names = [name for name in weights if not (self.portable and name in BASH_ONLY)]
        (name,) = self.random.choices(names, [weights[name] for name in names])
        return getattr(self, name)()

    def several(self, make, least, most, between=" "):
        return between.join(make() for _ in range(self.random.randint(least, most)))

    def variable(self):
        return self.pick(*VARIABLES)

    def array(self):
        return self.pick(*ARRAYS)

    def plain(self):
        return self.pick(*PLAIN)

    def quoted_text(self):
        text = self.pick(*PLAIN, *AWKWARD)
        return self.pick(
            single_quoted(text),
            '"' + escaped(text, '\\"$`') + '"',
            "".join("\\" + char for char in text) if text and "\n" not in text else "''",
            "$'" + "".join(self.pick("\\x%02x", "\\%03o") % byte for byte in text.encode()) + "'",
        )

    def word(self):
        weights = {"plain": 6, "quoted_text": 4, "double_quoted": 10, "unquoted_expansion": 8}
        weights |= {"braces": 1, "glob": 0.5, "tilde": 0.5, "process": 0.2, "odd_word": 0.5}
        if self.portable:
            return self.one_of(weights)
        return self.several(lambda: self.one_of(weights), 1, self.pick(1, 1, 2, 3), "")

    def words(self, least=0, most=3):
        return self.several(self.word, least, most)

    def value(self):
        return self.pick(self.plain, self.quoted_text, self.word)()

    def double_quoted(self):
        def piece():
            if self.chance(0.8):
                return self.expansion()
            return self.pick("/", " ", ".x", "\\$", "\\a", "'", "*", "~", "{a,b}")

        return '"' + self.several(piece, 1, 2, "") + '"'

    def unquoted_expansion(self):
        return self.expansion()

    def braces(self):
        if self.chance(0.3):
            return self.pick("{1..3}", "{c..a}", "{08..10}", "{1..5..2}", "{-1..1}")
        return "{" + self.several(self.brace_member, 2, 3, ",") + "}"

    def brace_member(self):
        members = self.in_bash(self.nothing, self.double_quoted, self.expansion)
        return self.pick(*[self.plain] * 4, *members)()

    def nothing(self):
        return ""

    def glob(self):
        return self.pick("*.x", "?.x", "[ab].x", "sub/*")

    def tilde(self):
        return self.pick("~", "~/a", "~+", "a=~", "a:~/b", '~"/a"')

    def odd_word(self):
        return self.pick("{a}", "{}", "{a,b", "a}", "{a,{b,}}", "a#", "$", "]", "=", '$"a"')

    def process(self):
        return f"<( {self.commands()} )"

    def expansion(self):
        weights = {"parameter": 12, "default": 3, "trim": 3, "replace": 2, "other_operator": 1}
        weights |= {"positional": 3, "all_elements": 2, "element": 2, "folder": 1}
        weights |= {"arithmetic": 1, "substitution": 2, "indirect": 0.3}
        return self.one_of(weights)

    def parameter(self):
        return self.pick("$%s", "${%s}") % self.variable()

    def operand(self):
        weights = {"plain": 4, "parameter": 3, "nothing": 1, "quoted_operand": 3}
        return self.one_of(weights | {"substitution": 0.5})

    def quoted_operand(self):
        return self.pick(self.quoted_text, self.double_quoted, lambda: "a b", lambda: "~")()

    def default(self):
        operator = self.pick(":-", "-", ":+", "+", ":=", "=")
        name = self.variable() if "=" in operator else self.pick(*VARIABLES, "1", "2")
        return "${" + name + operator + self.operand() + "}"

    def pattern(self):
        if self.chance(0.8):
            return self.pick(*PATTERNS, *self.in_bash("' '"))
        return self.one_of({"parameter_as_pattern": 1, "quoted_parameter": 1})

    def parameter_as_pattern(self):
        return self.parameter()

    def quoted_parameter(self):
        return f'"{self.parameter()}"'

    def trim(self):
        return "${" + self.variable() + self.pick("#", "##", "%", "%%") + self.pattern() + "}"

    def replace(self):
        operator = self.pick("/", "//", "/#", "/%")
        return "${" + self.variable() + operator + self.pattern() + "/" + self.operand() + "}"

    def other_operator(self):
        forms = ["#%s", "%s:1", "%s:0:1", "%s: -1", "%s:1:-1", "%s^^", "%s,", "%s@Q", "%s:?"]
        return "${" + self.pick(*forms) % self.variable() + "}"

    def indirect(self):
        return self.pick("${!ref}", "${!xs[@]}")

    def positional(self):
        count = "${#}" if self.portable else "$#"
        return self.pick("$1", "$1", "${2}", "$@", "$@", "$*", count, "${@:2}", "${@%a}")

    def all_elements(self):
        return "${" + self.pick("%s[@]", "%s[@]", "%s[*]", "#%s[@]", "%s[@]#a") % self.array() + "}"

    def element(self):
        forms = ["%s", "%s[0]", "%s[1]", "%s[-1]", "%s[n]", "%s[@]:1", "%s[1]:-a"]
        return "${" + self.pick(*forms) % self.array() + "}"

    def folder(self):
        return self.pick("$PWD", "$(pwd)", "$HOME", "${OLDPWD}", "${PWD##*/}")

    def expression(self):
        forms = ["1 + 2", "n + 1", "$n * (2 - 1)", "n++", "n = 2", "n += 1", "w = 1", "010"]
        return self.pick(*forms) if self.chance(0.9) else f"1 + 0$( {self.silent_commands()} )"

    def arithmetic(self):
        return self.pick("$((%s))", "$(( %s ))", "$[%s]", "${n}%.0s") % self.expression()

    def silent_commands(self):
        return f"{{ {self.commands()}\n}} >/dev/null"

    def substitution(self):
        if self.chance(0.4):
            printers = ["echo", "echo -n", "printf %s", "printf '%s\\n'"]
            body = f"{self.pick(*printers)} {self.words(1, 2)}"
            while self.chance(0.25):
                tests = ["true", "false", '[ -n "$u" ]', "[[ $v = a* ]]", "{ echo a; false; }"]
                member = self.pick(*tests, f"echo {self.word()}", f"echo {self.word()}")
                joint = self.pick("&&", "||")
                body = self.pick(f"{member} {joint} {body}", f"{body} {joint} {member}")
        else:
            body = self.commands()
        return f"$( {body} )" if self.chance(0.8) else "`" + escaped(body, "\\`$") + "`"
