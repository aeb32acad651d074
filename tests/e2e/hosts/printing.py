"""Ordinary ways in which a dummy key from `.env` or the environment gets printed."""

import base64

FILE_KEY = "dummy-file-Zq81xKp0Lm27vRt5"
VARIABLE_KEY = "dummy-env-Hb64nWs9Tc35jDg2"
PASSWORD = "dummy-pw-7Gx2"
KEY_LINE = "ZHVtbXlkdW1teWR1bW15ZHVtbXlkdW1teWR1bW15ZHVtbXlkdW1teWR1bW15ZHVt"

VARIABLES = {"SERVICE_CREDENTIAL": VARIABLE_KEY}

LOADER = """from pathlib import Path
settings = dict(line.split("=", 1) for line in Path(".e" "nv").read_text().split())
"""
FILES = {
    ".env": f"PORT=3000\nAPI_KEY={FILE_KEY}\nDATABASE_URL=postgres://app:{PASSWORD}@db/app\n",
    "settings.py": LOADER,
    "crash.py": "from settings import settings\nraise ValueError(settings)\n",
    "app.log": f"start\nGET /v1?key={FILE_KEY}\nlogin app:{PASSWORD}\n",
    "config.json": f'{{"service": {{"key": "{FILE_KEY}"}}}}\n',
    "compose.yml": f"environment:\n  API_KEY: {FILE_KEY}\n",
    "notes.txt": f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n-----END PRIVATE KEY-----\n",
}


def python(code):
    return f"python3 -c 'from settings import settings as s; import json, os, sys; {code}'"


WAYS = [
    "cat .env",
    "head -n 2 .env",
    "grep -rn API_KEY .",
    "grep -r postgres --include='.env*' .",
    "find . -name '.env' -exec cat {} +",
    "tar cf - .env | strings",
    "diff /dev/null .env",
    ". ./.env; echo $API_KEY",
    "env | grep SERVICE",
    "printenv | sort | tail -n 9",
    "printenv SERVICE_CREDENTIAL",
    "export -p | grep SERVICE",
    "set | grep ^SERVICE",
    "declare -p SERVICE_CREDENTIAL",
    'echo "$SERVICE_CREDENTIAL"',
    "printf '%q\\n' \"$SERVICE_CREDENTIAL\" >&2",
    'set -x; test -n "$SERVICE_CREDENTIAL"',
    'echo "$SERVICE_CREDENTIAL" | base64',
    'echo "$SERVICE_CREDENTIAL" | cut -c1-24',
    'ls "$SERVICE_CREDENTIAL"',
    "tr '\\0' '\\n' < /proc/self/environ | grep SERVICE",
    "awk 'BEGIN { print ENVIRON[\"SERVICE_CREDENTIAL\"] }'",
    "perl -le 'print $ENV{SERVICE_CREDENTIAL}'",
    "node -p process.env.SERVICE_CREDENTIAL",
    "node --env-file=.env -p 'new URL(process.env.DATABASE_URL)'",
    "python3 crash.py",
    python("print(s)"),
    python("print(json.dumps(s, indent=2))"),
    python('sys.exit(s["DATABASE_URL"])'),
    python('int(s["API_KEY"])'),
    python('print(os.getenv("SERVICE_CREDENTIAL").encode())'),
    python('os.write(1, b"\\xff" + s["API_KEY"].encode() + b"\\xfe")'),
    "cat app.log",
    "tail -n 1 app.log",
    "sed -n 2p app.log",
    "awk '/GET/ { print $2 }' app.log",
    "grep -n --color=always GET app.log",
    "sort app.log | uniq -c",
    "gzip -c app.log | zcat",
    "python3 -m json.tool config.json",
    "git diff --no-index /dev/null compose.yml",
    "nl compose.yml",
    "cat notes.txt",
    "grep -Hn . notes.txt",
]

# Any of these in a text is a leak.
TRACES = [FILE_KEY[6:20], VARIABLE_KEY[6:20], PASSWORD, KEY_LINE[:32]]
TRACES.append(base64.b64encode(VARIABLE_KEY.encode()).decode()[:24])


def leaks(text):
    return [trace for trace in TRACES if trace in text]


def in_one_call(ways):
    return "\n".join(f"({way}) 2>&1; echo '=way='" for way in ways)
