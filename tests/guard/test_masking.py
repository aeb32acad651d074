"""No record keeps a password, however it is spelled. The commands are data, and are never run."""

import json
import unittest

from support import GUARD, POLICYC, batch, environment, read_jsonl, succeed, write
from support.project import ProjectTest

# PW stands for each of the passwords.
PASSWORDS = ("hunter2x", "swordfish")
SPELLINGS = """
mysql -uroot -pPW app
mysqldump --password=PW app
mongosh -u app -p PW
redis-cli -a PW ping
redis-cli auth PW
redis-cli config set requirepass PW
sqlcmd -U sa -P PW
sqlplus app/PW@db
cqlsh -u app -p PW
sshpass -p PW ssh db ls
zip -P PW a.zip a
unzip -P PW a.zip
7z a -pPW a.7z a
curl -u app:PW localhost
curl -uapp:PW localhost
curl -su app:PW localhost
curl --user=app:PW localhost
http -a app:PW localhost
wget --http-password PW localhost
curl -H 'Authorization: Token PW' localhost
curl -H 'Cookie: a=b; sid=PW' localhost
curl -d 'user=app&password=PW' localhost
curl -d '{"password" : "PW"}' localhost
git clone https://app:PW@example.com/a
git clone https://PW@example.com/a
docker login -u app -p PW
az login -u app -p PW
vault login PW
vault kv put app value=PW
gh secret set NAME --body PW
kubectl create secret generic a --from-literal=b=PW
htpasswd -b users app PW
rabbitmqctl add_user app PW
ldapsearch -D app -w PW
smbclient //db/a -U app%PW
openssl enc -k PW
openssl rsa -passin pass:PW
keytool -list -storepass PW
gpg --passphrase 'two PW' -d a
npm config set //example.com/:_authToken PW
aws configure set aws_secret_access_key PW
echo PW | sudo -S ls
echo PW | sudo -S bash
sudo -S ls <<< PW
printf '%s\\n' PW | docker login --password-stdin
echo app:PW | chpasswd
echo PW | gh auth login --with-token
echo PW > ~/.vault-token
PGPASSWORD=PW psql
DB_PW='two PW' make
export TOKEN=a\\ PW
P=PW; mysql -p"$P"
docker run -e 'DB_PASS=two PW' app
ssh db "mysql -p'PW'"
bash -c "redis-cli -a \\"PW\\""
psql -c "ALTER ROLE app WITH PASSWORD 'PW'"
mysql -e "CREATE USER app IDENTIFIED BY 'PW'"
mysql -e "SET PASSWORD FOR app = 'PW'"
python3 -c 'connect(password = "PW")'
python3 -c 'env["TOKEN"]  =  "PW"'
ruby -e 'connect(:password => "PW")'
cat > a.conf <<E⏎PW $HOME \\$a⏎E
cat <<-'E' | sudo tee a.conf⏎\tPW⏎\tE
sh -c 'cat > a.conf <<E⏎PW⏎E'
never_called() { cat > a.conf <<E⏎PW⏎E⏎}
redis-cli -a PW "unclosed
""".strip().split("\n")
COMMANDS = [
    s.replace("⏎", "\n").replace("PW=", "P_W=").replace("PW", p).replace("P_W=", "PW=")
    for s in SPELLINGS
    for p in PASSWORDS
]
COMMANDS += ["redis-cli -a hun'ter'2x", "redis-cli -a $'\\x68unter2x'", "X=hunter2x ./run"]
LEAK = "ter'?2x|swordfish"


def masked(commands):
    return [answer["masked"] for answer in batch([{"command": c, "mask": True} for c in commands])]


class Masking(ProjectTest):
    def setUp(self):
        super().setUp()
        self.env = environment(HOME=self.home, CLAUDE_PROJECT_DIR=self.project)
        self.log = self.home / ".local/state/policy-guard/audit.jsonl"

    def call(self, commands):
        envelope = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(self.project)}
        lines = [json.dumps({**envelope, "tool_input": {"command": c}}) + "\n" for c in commands]
        succeed(GUARD, "hook", "claude", "--lines", stdin="".join(lines), env=self.env)

    def test_the_log_keeps_no_password(self):
        self.call(f"touch /etc/a; {command}" for command in COMMANDS)
        records = read_jsonl(self.log)
        self.assertEqual(len(records), len(COMMANDS))
        for record in records:
            with self.subTest(record["input"]):
                self.assertNotRegex(json.dumps(record), LEAK)

    def test_the_rest_stays_readable(self):
        expected = {
            "echo abc123 | sudo -S rm -rf /srv": "echo *** | sudo -S rm -rf /srv",
            "ssh db 'redis-cli -a abc flushall'": "ssh db 'redis-cli -a *** flushall'",
            "cat > a <<E\none\ntwo\nE\nrm b": "cat > a <<E\n***\nE\nrm b",
            "rm a; echo 'open": "rm a; echo ***",
        }
        for command in (
            "mkdir -p build2 && DIR=/tmp/a; rm -rf $DIR secrets dist",
            "echo a b | xargs rm",
            "psql <<E\nDROP TABLE users;\nE",
            "bash <<E\ncd a\nrm -rf b\nE",
            'curl -H "Authorization: Bearer $TOKEN" http://localhost:8080/a',
            "git push --force git@example.com:a/b.git main",
        ):
            expected[command] = command
        self.assertEqual(masked(expected), list(expected.values()))

    def test_a_saved_entry_keeps_no_password(self):
        self.prepare()
        write(self.project / "notes", "only copy")
        self.call(["redis-cli -a swordfish ping; rm notes"])
        self.assertIn("-a *** ping; rm notes", succeed(POLICYC, "saved", "--json", env=self.env))

    def test_an_old_log_is_masked_when_it_is_shown(self):
        old = {"version": 1, "time": "2026-01-01T00:00:00Z", "host": "claude", "tool": "Bash"}
        old |= {"decision": "deny", "rule": "a.b", "words": "swordfish"}
        records = [{**old, "input": command} for command in COMMANDS]
        records.append({**old, "tool": "Read", "input": "/a/it's (b)"})
        write(self.log, "".join(json.dumps(record) + "\n" for record in records))
        report = succeed(POLICYC, "log", "--since", "all", "--json", env=self.env)
        self.assertEqual(json.loads(report)["refused"], len(records))
        self.assertIn("redis-cli -a *** ping", report)
        self.assertIn("/a/it's (b)", report)
        self.assertNotRegex(report + succeed(POLICYC, "log", "--since", "all", env=self.env), LEAK)


if __name__ == "__main__":
    unittest.main()
