"""The JSON Schemas agree with policyc: on the shipped files, and on every key and word."""

import copy
import json
import re

from policies import POLICY, PolicyTest, messages, name_rule, pack, path_rule, rule, table

from support import ROOT

SOURCES = ROOT / "policy-src"
SCHEMAS = {path.name: json.loads(path.read_text()) for path in (SOURCES / "schema").iterdir()}
FOLDERS = ("programs", "libraries", "lists")
TYPES = {"object": dict, "array": list, "string": str, "integer": int, "boolean": bool}


def places(value, schema, file):
    """Raises ValueError unless the value fits, and yields each part with a schema that it fits.

    It knows just the keywords that the schemas use, and fails on any other.
    """

    def fitting(option):
        try:
            return list(places(value, option, file))
        except ValueError:
            return []

    is_object, is_list, is_text = (isinstance(value, kind) for kind in (dict, list, str))
    tests = {
        "type": lambda want: any(type(value) is TYPES[name] for name in TYPES if name in want),
        "const": lambda want: value == want and type(value) is type(want),
        "enum": lambda want: value in want,
        "required": lambda want: not is_object or set(want) <= set(value),
        "pattern": lambda want: not is_text or re.search(want, value),
        "minLength": lambda want: not is_text or len(value) >= want,
        "minItems": lambda want: not is_list or len(value) >= want,
        "maxItems": lambda want: not is_list or len(value) <= want,
        "minimum": lambda want: value >= want,
        "maximum": lambda want: value <= want,
        "anyOf": lambda want: any(map(fitting, want)),
    }
    if schema is False:
        raise ValueError(f"unknown key before {value}")
    yield value, schema
    for keyword, want in schema.items():
        if keyword in tests:
            if not tests[keyword](want):
                raise ValueError(f"{value} fails {keyword} {want}")
        elif keyword == "$ref":
            target, name = want.split("#/definitions/")
            yield from places(value, SCHEMAS[target or file]["definitions"][name], target or file)
        elif keyword == "allOf":
            for part in want:
                yield from places(value, part, file)
        elif keyword == "items":
            for item in value:
                yield from places(item, want, file)
        elif keyword in ("properties", "additionalProperties"):
            for key, item in value.items() if is_object else ():
                if (key in schema.get("properties", ())) == (keyword == "properties"):
                    yield from places(item, want[key] if keyword == "properties" else want, file)
        elif keyword not in ("$schema", "title", "description", "definitions"):
            raise NotImplementedError(keyword)


def validate(document, kind):
    file = f"{kind}.schema.json"
    return list(places(document, SCHEMAS[file], file))


CONDITION = {"options": ["-f"], "count": {"min": 1}, "unless": {"finds": ["fork-bomb"]}}
ALTERNATIVE = {"command": "y", "and": [{"operands": ["z"]}]}
FORM = {"when": {"count": {"max": 1}}, "input": "text"}
SAMPLES = {
    "policy": {
        "version": 1,
        "packs": [],
        "default": "ask",
        "audit": "all",
        "projects": {"~/site": {"default": "ask"}},
        "rules": [
            rule("x", examples={"hit": ["x"]}, **CONDITION),
            {"id": "b", "decision": "ask", "reason": "r", "any": [ALTERNATIVE]},
        ],
        "paths": [path_rule(["/a"])],
        "tools": [name_rule(["a"])],
    },
    "pack": pack(rule("x")),
    "programs": table({"frob": {"forms": [FORM], "options": {"-f": "text"}}}),
    "libraries": {"version": 1, "objects": {"os": {"members": {"a": {"finds": "data-drop"}}}}},
    "lists": {"version": 1, "scratch_folders": ["/scratch"]},
}


class Schema(PolicyTest):
    def policyc_says(self, kind, document):
        if kind == "policy":
            return self.check(self.policy(document))
        name = "packs/mine.json" if kind == "pack" else f"{kind}/mine.json"
        return self.check(self.policy(files={name: document}, packs=["mine"] * (kind == "pack")))

    def test_shipped_files_are_valid(self):
        for kind, paths in [
            ("policy", [SOURCES / POLICY, *ROOT.glob(f"examples/*/{POLICY}")]),
            ("pack", list(SOURCES.glob("packs/*.json"))),
            *((kind, list(SOURCES.glob(f"{kind}/*.json"))) for kind in FOLDERS),
        ]:
            self.assertGreater(len(paths), 1)
            for path in paths:
                with self.subTest(path.name):
                    validate(json.loads(path.read_text()), kind)

    def test_keys_are_those_that_policyc_offers(self):
        for kind, sample in copy.deepcopy(SAMPLES).items():
            self.assertEqual(self.policyc_says(kind, sample).returncode, 0)
            for value, schema in validate(sample, kind):
                if schema.get("additionalProperties") is False:
                    value["????????"] = 1
                    (message,) = messages(self.policyc_says(kind, sample).stderr)
                    del value["????????"]
                    offered = re.findall(r'"(.*?)"', message.split("; expected ")[1])
                    self.assertCountEqual(offered, schema["properties"])

    def test_both_require_the_same_keys(self):
        for kind, sample in copy.deepcopy(SAMPLES).items():
            objects = {
                id(part): part for part, schema in validate(sample, kind) if "required" in schema
            }
            for part in objects.values():
                for key in list(part):
                    removed = part.pop(key)
                    with self.subTest(kind=kind, key=key):
                        if self.policyc_says(kind, sample).returncode == 0:
                            validate(sample, kind)
                        else:
                            self.assertRaises(ValueError, validate, sample, kind)
                    part[key] = removed

    def test_words_are_those_of_the_vocabulary(self):
        vocabulary = (ROOT / "runtime/tables/vocabulary.h").read_text()

        def words(prefix):
            return re.findall(rf'X\({prefix}_\w+, "(.*?)"', vocabulary)

        known = SCHEMAS["programs.schema.json"]["definitions"]
        command = known["command"]["properties"]
        finds = SCHEMAS["policy.schema.json"]["definitions"]["finds"]
        self.assertCountEqual([*known["role"]["enum"], "flag"], words("ROLE"))
        self.assertEqual(known["output"]["enum"], words("OUTPUT"))
        self.assertEqual(command["language"]["enum"], words("LANGUAGE"))
        self.assertEqual(command["style"]["items"]["enum"], words("STYLE"))
        self.assertEqual(finds["items"]["enum"], words("FINDING"))
        roles = known["role"]["enum"]
        programs = {
            f"p-{role}": {"operands": [f"{role}..."]} for role in roles[: roles.index("script")]
        }
        programs["frob"] = {"options": {f"--{role}": f"{role}?" for role in roles}}
        validate(table(programs), "programs")
        self.assertEqual(self.policyc_says("programs", table(programs)).stderr, "")
