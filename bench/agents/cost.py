#!/usr/bin/env python3
"""Measure what wrapping a command costs: time for short output, and memory for 2 GB of it.

    bench/agents/cost.py ./lean-ctx [--memory]
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    peak_mb: float
    printed: int


def measure(argv: list[str], env: dict[str, str]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(argv, env=env, cwd=env["HOME"] + "/project", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        printed = 0
        while child.stdout and (chunk := os.read(child.stdout.fileno(), 1 << 16)):
            printed += len(chunk)
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0 and printed > 0, f"{argv} failed"
    return Cost((time.perf_counter() - start) * 1000, (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024, printed)


def short_output(binary: str, env: dict[str, str]) -> None:
    hook = Path(env["HOME"], "hook.bash")
    hook.write_bytes(subprocess.check_output([binary, "init", "bash"], env=env))
    ways = {
        "bash -c": (["bash", "-c", "git status"], env),
        "lean-ctx -c": ([binary, "-c", "git status"], env),
        "shell hook": (["bash", "-c", "git status"], env | {"BASH_ENV": str(hook), "LEAN_CTX_AGENT": "1"}),
    }
    rounds = [[measure(*way) for way in ways.values()] for _ in range(100)]  # in turn, so that load falls on all alike
    for name, costs in zip(ways, zip(*rounds)):
        walls = [cost.wall_ms for cost in costs]
        print(f"{name:12} median {statistics.median(walls):5.1f} ms, least {min(walls):5.1f} ms, CPU {statistics.median(c.cpu_ms for c in costs):5.1f} ms")


def long_output(binary: str, env: dict[str, str]) -> None:
    with open(env["HOME"] + "/project/log", "w") as log:  # 20 MB
        log.writelines(f"{n:06} worker {n % 7} handled {hash(str(n)) % 16**12:012x} in {n % 997:03} ms\n" for n in range(435_000))
    Path(env["HOME"], "project/Makefile").write_text(f"all:\n\t@cat {'log ' * 100}\n")
    for args in (["-c", "make"], ["raw", "make"], ["call", "ctx_shell", "--json", '{"command": "make"}']):
        cost = measure([binary, *args], env)
        print(f"{args[0]:5} 2 GB in {cost.wall_ms / 1000:.1f} s ({cost.cpu_ms / 1000:.1f} s CPU), peak {cost.peak_mb:.0f} MB, {cost.printed} bytes out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--memory", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": os.environ["PATH"]}
        subprocess.run(["git", "init", "-q", home + "/project"], env=env, check=True)
        (long_output if args.memory else short_output)(str(args.binary.resolve()), env)


if __name__ == "__main__":
    main()
