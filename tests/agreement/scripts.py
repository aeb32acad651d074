"""Random scripts from the whole grammar. The same seed gives the same script.

They run only builtins, stubs and wrappers, write only to /dev/null, and end: loops count, and a
function calls only those with lower numbers. Each call's first argument is a tag of its own, so
one command in the guard's list cannot stand for another.
"""

from agreement.words import ARRAYS, VARIABLES, Words, escaped, single_quoted

STUBS = ["zork", "blip", "nope"]
WITNESS = "peek"  # always reads its own folder, so that the guard must name that folder

SIMPLE = {
    "call": 30,
    "assignment": 14,
    "array_assignment": 3,
    "element_assignment": 1,
    "declaration": 3,
    "attribute": 0.5,
    "unset": 1,
    "set_arguments": 2,
    "read": 1.5,
    "read_many": 0.5,
    "set_separators": 1,
    "change_folder": 3,
    "function_call": 6,
    "jump": 2,
    "option": 0.5,
    "calculation": 1,
    "condition": 1,
}
COMPOUND = {
    "chain": 6,
    "pipeline": 2,
    "pipeline_ending_in_shell": 1,
    "background": 1,
    "group": 2,
    "subshell": 2,
    "branch": 4,
    "case": 2,
    "for_loop": 4,
    "counted_loop": 2,
    "select": 0.3,
    "coproc": 0.2,
    "function": 2,
    "heredoc": 1.5,
    "evaluation": 2,
    "child_shell": 1,
    "trap": 0.5,
}


class Script(Words):
    def __init__(self, seed, portable=False):
        super().__init__(seed, portable)
        self.serial = 0
        self.callable = 3  # functions f0 up to this one, which is not included
        self.in_function = False
        self.loops = 0

    def text(self):
        lines = [f"{name}={self.pick(self.plain, self.quoted_text)()}" for name in VARIABLES]
        lines += [f"{name}=({self.several(self.quoted_text, 1, 3)})" for name in ARRAYS]
        lines += [f"n=1 ref={self.variable()}", f"set -- {self.several(self.quoted_text, 0, 3)}"]
        lines = ["; ".join(lines)]
        self.fuel = self.random.randint(1, 5)
        if self.chance(0.4):
            lines.append(self.function())
        lines += [self.several(self.command, 1, 3, "\n"), self.witness()]
        text = "\n".join(lines)
        if not self.portable and self.chance(0.1):
            at = self.random.randrange(len(lines[0]), len(text))
            text = text if text[at - 1] == "\\" else text[:at] + "\\\n" + text[at:]
        return text

    def unique(self, prefix):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def command(self):
        if self.fuel > 0 and self.chance(0.6):
            self.fuel -= 1
            return self.one_of(COMPOUND)
        self.fuel -= 0.2
        return self.one_of(SIMPLE) if self.fuel > -3 else f"zork {self.unique('t')}"

    def commands(self):
        return self.several(self.command, 1, 2, self.pick("; ", "\n", " # ) ' `\n"))

    # Simple commands.

    def witness(self):
        """A call that shows the state that the commands before it have left."""
        return f'{WITNESS} {self.unique("t")} "$u" "$v" "$w" "$n" "$PWD" "${{xs[@]}}" "$@" <.'

    def call(self):
        if self.chance(0.15):
            return self.witness()
        spellings = ["'zo'rk", "\\blip", "$'\\x7aork'", 'z""ork', "${none:+a}blip"]
        name = self.pick(*STUBS) if self.chance(0.9) else self.pick(*spellings)
        call = f"{name} {self.unique('t')} {self.words()}"
        return call if self.chance(0.75) else self.decorated(call)

    def decorated(self, call):
        prefixes = ["command", "env", "env u=a", "2>/dev/null", f"{self.variable()}={self.value()}"]
        suffixes = [">/dev/null", "2>&1", "</dev/null a", "&>/dev/null", f"<<<{self.word()}"]
        return self.pick(
            f"{self.pick(*prefixes)} {call}",
            f"{call} {self.pick(*suffixes)}",
            f"{{ {self.pick('!', 'time')} {call}; }}",
            f"(exec {call})",
            f'{{ run=({call}); "${{run[@]}}"; }}',
            f"{{ run=blip; $run {self.unique('t')}; }}",
        )

    def assignment(self):
        def one():
            return self.variable() + self.pick("=", "=", "=", "+=") + self.value()

        return self.several(one, 1, self.pick(1, 1, 2))

    def array_assignment(self):
        return f"{self.array()}{self.pick('=', '+=')}({self.words()})"

    def element_assignment(self):
        name = self.pick(*ARRAYS, self.variable())
        forms = ["%s[0]=%s", "%s[1]+=%s", "%s[n + 2]=%s", "%s=%s", "%s=([2]=%s a)"]
        return self.pick(*forms) % (name, self.value())

    def declaration(self):
        keywords = ["export", "declare", "typeset", "declare -g"] + ["local"] * 6 * self.in_function
        make = self.double_quoted if self.portable else self.value
        value = self.pick(f"={make()}", f"={make()}", "")
        return f"{self.pick(*keywords)} {self.variable()}{value}"

    def attribute(self):
        name = self.variable()
        forms = [
            "readonly %s",
            "declare -u %s",
            "declare -i %s",
            "declare -n %s=ys",
            "declare -a %s",
        ]
        return self.pick(*forms, "declare -n alias=%s", "alias=a%.0s", "export '%s=a b'") % name

    def unset(self):
        names = [
            *VARIABLES,
            "-v u",
            "IFS",
            *self.in_bash("-f f0"),
            '"$ref"',
            *self.in_bash("'xs[0]'", "xs"),
        ]
        return "unset " + self.pick(*names)

    def set_arguments(self):
        return self.pick(f"set -- {self.words()}", "shift", "shift 2", 'set a "$@"')

    def read(self):
        name = self.variable()
        return self.pick(
            f"read -r {name} <<<{self.word()}",
            f"IFS=: read u v <<<{self.word()}",
            f"printf -v {name} %s {self.word()}",
            f"getopts a {name} -a",
        )

    def read_many(self):
        return f"{self.pick('read -ra', 'mapfile -t')} {self.array()} <<<{self.word()}"

    def set_separators(self):
        return "IFS=" + self.pick(":", "', '", "''", "$'\\n'", "a", "/")

    def change_folder(self):
        places = [
            "sub",
            "sub",
            "in",
            "sub/in",
            "..",
            "absent",
            "-",
            "",
            "~",
            "./sub/../sub/",
            '"$u"',
        ]
        if self.chance(0.2):
            return self.pick("pushd sub", "pushd ..", "popd") + " >/dev/null"
        return f"{self.pick('cd', 'cd', 'builtin cd')} {self.pick(*places)}"

    def function_call(self):
        if not self.callable:
            return self.call()
        prefix = f"{self.variable()}={self.value()} " if self.chance(0.15) else ""
        return f"{prefix}f{self.pick(0, self.random.randrange(self.callable))} {self.words()}"

    def jump(self):
        jumps = [":", "true", "false"] + ["return", "return 1"] * 2 * self.in_function
        jumps += ["break", "continue", f"break {self.loops}"] * 2 * bool(self.loops)
        return self.pick(*jumps) if self.chance(0.9) else "exit"

    def option(self):
        options = ["set -f", "set +f", "set -e", "set -a", "set +B", "set -o pipefail", "set -u"]
        return self.pick(*options, "shopt -s nullglob", "shopt -s lastpipe")

    def calculation(self):
        return self.pick("((%s))", 'let "%s"') % self.expression()

    def condition(self):
        left = self.double_quoted()
        return self.pick(
            f"[[ {left} == {self.pattern()} ]]",
            f"[[ -n {left} && ! ( a < {self.double_quoted()} ) ]]",
            f"[[ {left} =~ ^(a| b)+$ ]]",
            f"[ {left} = a ]",
        )

    # Compound commands.

    def chain(self):
        def link():
            return self.pick(" && ", " || ", " &&\n") + self.command()

        return f"{{ {self.pick('', '', '! ')}{self.command()}{self.several(link, 1, 2, '')}; }}"

    def pipeline(self):
        last = f"blip {self.unique('t')} {self.plain() if self.portable else self.words()}"
        return f"{self.command()} {self.pick('|', '|&')} {last}"

    def pipeline_ending_in_shell(self):
        return f"{self.command()} | {self.command()}"

    def background(self):
        return f"{{ {self.command()} & wait; }}"

    def group(self):
        return f"{{ {self.commands()}; }}{self.pick('', '', ' >/dev/null', ' 2>&1')}"

    def subshell(self):
        return self.pick("( %s )", "( %s )", "((:; %s) )") % self.commands()

    def branch(self):
        text = f"if {self.command()}; then {self.commands()}\n"
        if self.chance(0.2):
            text += f"elif {self.command()}; then {self.commands()}\n"
        if self.chance(0.5):
            text += f"else {self.commands()}\n"
        return text + "fi"

    def case(self):
        def item():
            label = self.pick("", "(") + self.several(self.pattern, 1, 2, "|")
            ends = [";;", ";;", ";&", *self.in_bash(";;&")]
            return f"{label}) {self.commands()} {self.pick(*ends)}"

        return f"case {self.word()} in {self.several(item, 1, 3)} esac"

    def loop_body(self):
        self.loops += 1
        body = self.commands()
        self.loops -= 1
        return body

    def for_loop(self):
        values = f" in {self.words()}" if self.chance(0.85) else ""
        # Braces without a list are always refused, and a refused script compares nothing.
        bodies = ["do %s; done", "do\n%s\ndone"] + ["{ %s; }"] * bool(values)
        return f"for {self.variable()}{values}; {self.pick(*bodies) % self.loop_body()}"

    def counted_loop(self):
        count, body = self.unique("k"), self.loop_body()
        return self.pick(
            f"for (({count} = 0; {count} < 3; {count}++)); do {body}; done",
            f"while ((++{count} < 4)); do {body}; done",
            f"until [[ $((++{count})) -gt 3 ]]; do {body}; done",
            f"while read -r {self.variable()}; do {body}; done <<<$'a\\nb'",
        )

    def select(self):
        return f"select {self.variable()} in {self.words(1)}; do {self.loop_body()}; done <<<1"

    def coproc(self):
        body = f"{{ exec </dev/null; {self.commands()}; }}"
        return f"{{ coproc {self.pick('', 'job ')}{body}; wait; }}"

    def function(self):
        if not self.callable:
            return self.call()
        outer = self.callable, self.in_function, self.loops
        number = self.pick(0, self.random.randrange(self.callable))
        self.callable, self.in_function, self.loops = number, True, 0
        body = self.pick("{ %s; }", "{\n%s\n}", *self.in_bash("( %s )")) % self.commands()
        self.callable, self.in_function, self.loops = outer
        return self.pick("f%d() ", "function f%d ", "function f%d () ") % number + body

    def heredoc(self):
        end = self.unique("E")
        spelling = self.pick(end, end, f"'{end}'", f"\\{end}", f'{end}""')
        body = self.several(self.expansion, 1, 2, self.pick(" ", "'", '"', "\n"))
        dash, tab = self.pick(("", ""), ("-", "\t"))
        return f"{{ zork {self.unique('t')} <<{dash}{spelling}\n{tab}{body}\n{tab}{end}\n}}"

    def code(self):
        commands = self.commands()
        return self.pick(single_quoted(commands), '"' + escaped(commands, '\\"$`') + '"')

    def evaluation(self):
        if self.chance(0.2):
            return f"eval zork {self.unique('t')} {self.words(1, 2)}"
        return self.pick("eval %s", "eval %s", '{ code=%s; eval "$code"; }') % self.code()

    def child_shell(self):
        prefix = self.pick("", "", f"u={self.value()} ", "env v=a ")
        rest = self.pick(f"-c {self.code()} name {self.words()}", f"<<<{self.code()}")
        return f"{prefix}bash {rest}"

    def trap(self):
        if self.portable and self.in_function:
            return self.call()
        return f"trap {self.code()} EXIT"
