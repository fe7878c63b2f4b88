"""Print jedi's answers for a random sample of the calls in the files named on stdin."""

import ast
import json
import random
import sys
from pathlib import Path

import jedi
from jedi.api.classes import Name


def calls_in(file: str) -> list[tuple[str, int, int, str]]:
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (SyntaxError, ValueError):
        return []
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)):
            name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
            found.append((file, node.func.end_lineno or 0, (node.func.end_col_offset or 0) - 1, name))
    return found


def is_definition(name: Name, root: Path) -> bool:
    if name.module_path is None or not name.module_path.is_relative_to(root):
        return False
    return name.type in ("function", "class") or name.type == "statement" and name.parent().type == "module"


def main() -> None:
    wanted, seed = map(int, sys.argv[1:])
    root = Path.cwd()
    project = jedi.Project(root, sys_path=[str(root / "src"), str(root), *sys.path])
    calls = [call for file in sys.stdin.read().splitlines() for call in calls_in(file)]
    random.Random(seed).shuffle(calls)
    answers = []
    for file, line, column, name in calls:
        try:
            names = jedi.Script(path=file, project=project, environment=jedi.InterpreterEnvironment()).goto(line, column, follow_imports=True)
            targets = [{"File": str(n.module_path.relative_to(root)), "Line": n.line} for n in names if is_definition(n, root)]
        except Exception:  # jedi has no answer
            continue
        if names:
            answers.append({"File": file, "Line": line, "Name": name, "Targets": targets})
            wanted -= bool(targets)
        if wanted == 0:
            break
    json.dump(answers, sys.stdout)


main()
