#!/usr/bin/env python3
"""Run real agents against a scripted model, after "lean-ctx setup" in a temporary home.

    bench/agents/check.py ./lean-ctx claude codex gemini

Each agent, go and git must be on the PATH. Nothing leaves loopback: the model
is also the agents' proxy, and refuses to connect them anywhere.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from model import Call, Model

Checks = dict[str, bool]

RETRY = "package shop\n\n// CapRetries limits how often a payment is retried.\nfunc CapRetries(n int) int { return min(n, 5) }\n"
RETRY += "".join(f"\n// Fee{i} is the fee of tier {i}.\nfunc Fee{i}() int {{ return {i} }}\n" for i in range(40))
LAST_LINE = "func Fee39()"
PASSING = 'package shop\n\nimport "testing"\n' + "".join(f"\nfunc TestCase{i}(t *testing.T) {{}}\n" for i in range(80))
FAILING = PASSING + '\nfunc TestBroken(t *testing.T) { t.Fatal("got 2, want 3") }\n'

COMMANDS = {
    "pass": "go test -v ./pass",
    "fail": "go test -v ./fail",
    "pipe": "go test -v ./pass | grep -c RUN",
    "file": "go test -v ./pass > out.txt; grep -c RUN out.txt",
    "deny": "git push",
}
TASK = {"task": "where are payment retries capped?"}
READ = {"path": "retry.go", "mode": "full"}


class Sandbox:
    """A home folder and a project, with nothing of the user's but the PATH and Go's build cache."""

    def __init__(self, folder: Path, binary: Path) -> None:
        self.home, self.project, self.binary = folder / "home", folder / "project", str(binary)
        self.model = Model({})
        self.go_cache = subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip()
        self.env = {"HOME": str(self.home), "TMPDIR": str(folder / "tmp"), "PATH": os.environ["PATH"], "SHELL": os.environ.get("SHELL", "/bin/bash"),
                    "GOCACHE": self.go_cache, "GOPROXY": "off", "HTTPS_PROXY": self.model.url, "HTTP_PROXY": self.model.url, "NO_PROXY": "127.0.0.1"}
        self.write(folder / "tmp/.keep", "")
        self.write(self.home / ".bashrc", "case $- in *i*) ;; *) return ;; esac\n")
        self.write(self.home / ".profile", f"PATH={shlex.quote(self.env['PATH'])}\n")  # a login shell resets it
        for name, text in {"go.mod": "module shop\n\ngo 1.21\n", "retry.go": RETRY, "pass/a_test.go": PASSING, "fail/a_test.go": FAILING}.items():
            self.write(self.project / name, text)
        self.run("git", "init", "-q")

    def write(self, path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def run(self, *argv: str) -> str:
        done = subprocess.run(argv, cwd=self.project, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300, start_new_session=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(argv)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def set_up(self) -> None:
        self.run(self.binary, "setup", "--yes")
        self.run(self.binary, "doctor")

    def got(self, label: str) -> str:
        return self.model.results.get(label, "")

    def common_checks(self, failed: str, denied: str) -> Checks:
        def compressed(label: str) -> bool:
            return "ref:" in self.got(label) and "=== RUN   TestCase40" not in self.got(label)

        return {
            "ctx_compose answers": "return min(n, 5)" in self.got("compose"),
            "a passing run is compressed": compressed("pass") and "PASS" in self.got("pass"),
            "a failing run is compressed, with its cause and code": compressed("fail") and "got 2, want 3" in self.got("fail") and failed in self.got("fail"),
            "a pipe and a file get every line": all("80" in self.got(label).split() for label in ("pipe", "file")),
            "a deny rule still denies": denied in self.got("deny") and "fatal" not in self.got("deny"),
            "a first read is the text": LAST_LINE in self.got("read"),
        }

    def stub_checks(self) -> Checks:
        return {
            "a re-read is a stub": "unchanged" in self.got("reread") and LAST_LINE not in self.got("reread"),
            "a subagent gets no stub": LAST_LINE in self.got("subread"),
        }


def claude(box: Sandbox) -> Checks:
    def ours(label: str, tool: str, arguments: dict[str, str]) -> Call:
        return Call(label, "mcp__lean-ctx__" + tool, arguments)

    box.model.scripts = {
        "main": [ours("compose", "ctx_compose", TASK), *(Call(label, "Bash", {"command": line}) for label, line in COMMANDS.items()),
                 ours("read", "ctx_read", READ), ours("reread", "ctx_read", READ), ours("other", "ctx_read", {**READ, "path": "pass/a_test.go"}),
                 Call("spawn", "Agent", {"description": "read", "prompt": "script:sub", "subagent_type": "general-purpose", "run_in_background": False}),
                 ours("shell", "ctx_shell", {"command": "echo ran"})],
        "sub": [ours("subread", "ctx_read", READ)],
        "later": [ours("compacted", "ctx_read", {**READ, "path": "pass/a_test.go"})],
    }
    rules = {"allow": ["Bash(go test:*)", "Bash(grep:*)", "Bash(git:*)", "Edit(out.txt)"], "deny": ["Bash(git push:*)"], "defaultMode": "default"}
    box.write(box.home / ".claude/settings.json", json.dumps({"permissions": rules}))
    box.env |= {"ANTHROPIC_BASE_URL": box.model.url, "ANTHROPIC_API_KEY": "unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    box.set_up()
    # One process, and so one server, must see all three turns.
    argv = ["claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    with subprocess.Popen(argv, cwd=box.project, env=box.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        assert agent.stdin and agent.stdout
        for prompt in ("script:main", "/compact", "script:later"):
            print(json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}), file=agent.stdin, flush=True)
            next((line for line in agent.stdout if json.loads(line)["type"] == "result"), None)
        agent.communicate(timeout=60)
    return box.common_checks("Exit code 1", "denied") | box.stub_checks() | {
        "a compacted conversation gets no stub": all("TestCase79" in box.got(label) for label in ("other", "compacted")),
        "ctx_shell still needs approval": "permission" in box.got("shell"),
    }


def codex(box: Sandbox) -> Checks:
    def ours(label: str, tool: str, arguments: dict[str, str]) -> Call:
        return Call(label, tool, arguments, "mcp__lean_ctx")

    box.model.scripts = {
        "main": [ours("compose", "ctx_compose", TASK), *(Call(label, "exec_command", {"cmd": line, "yield_time_ms": 30000}) for label, line in COMMANDS.items()),
                 ours("read", "ctx_read", READ), ours("reread", "ctx_read", READ), ours("again", "ctx_read", READ),
                 Call("spawn", "spawn_agent", {"message": "script:sub"}, "multi_agent_v1"), Call("wait", "exec_command", {"cmd": "sleep 8"})],
        "sub": [ours("subread", "ctx_read", READ)],
    }
    box.write(box.home / ".codex/config.toml", f"""model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
sandbox_workspace_write = {{ exclude_slash_tmp = true, writable_roots = [{json.dumps(box.go_cache)}] }}
analytics = {{ enabled = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{box.model.url}", wire_api = "responses" }}
""")
    box.write(box.home / ".codex/rules/default.rules", 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n')
    box.set_up()
    box.run("codex", "exec", "script:main")
    return box.common_checks("exited with code 1", "forbid") | box.stub_checks()


def gemini(box: Sandbox) -> Checks:
    def ours(label: str, tool: str, arguments: dict[str, str]) -> Call:
        return Call(label, "mcp_lean-ctx_" + tool, arguments)

    box.model.scripts = {"main": [ours("compose", "ctx_compose", TASK), *(Call(label, "run_shell_command", {"command": line}) for label, line in COMMANDS.items()),
                                  ours("read", "ctx_read", READ), ours("reread", "ctx_read", READ)]}
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
    box.write(box.home / ".gemini/settings.json", json.dumps(settings))
    box.write(box.home / ".gemini/trustedFolders.json", json.dumps({str(box.project): "TRUST_FOLDER"}))
    box.write(box.home / ".gemini/policies/push.toml", '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "git push"\ndecision = "deny"\npriority = 900\n')
    box.env |= {"GOOGLE_GEMINI_BASE_URL": box.model.url, "GEMINI_API_KEY": "unused"}
    box.set_up()
    box.run("bash", "-ic", "gemini --yolo -m gemini-2.5-pro -p script:main")  # from the user's shell, as a person starts it
    return box.common_checks("Exit Code: 1", "denied") | {"an unknown caller gets no stub": LAST_LINE in box.got("reread")}


AGENTS: dict[str, Callable[[Sandbox], Checks]] = {"claude": claude, "codex": codex, "gemini": gemini}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("agents", nargs="+", choices=AGENTS)
    parser.add_argument("-v", "--verbose", action="store_true", help="print what the model was sent")
    args = parser.parse_args()
    passed = True
    for name in args.agents:
        with tempfile.TemporaryDirectory() as folder:
            box = Sandbox(Path(folder).resolve(), args.binary.resolve())
            print(name, box.run(name, "--version").strip())
            checks = AGENTS[name](box)
            for what, ok in checks.items():
                print(" ", "ok  " if ok else "FAIL", what)
            if args.verbose or not all(checks.values()):
                for label, text in box.model.results.items():
                    print(f"--- {label}\n{text if len(text) < 700 else text[:350] + ' [...] ' + text[-350:]}")
            passed = passed and all(checks.values())
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
