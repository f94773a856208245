"""How many planted wrong numbers the quick tests catch: python -m benchmarks.mutations [SEED] [HOW MANY].

Each is one swap in a temporary copy of generator/, picked at random from the syntax trees of evaluation and figures.
"""

import ast
import copy
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
# These place marks and lay out tables. They change no number.
COSMETIC = ("drawing.py", "labelling.py", "figure.py")
PAIRS = [(ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE)]
PAIRS += [("fp", "fn"), ("miss", "false_yes"), ("min", "max"), ("minimum", "maximum"), ("argmin", "argmax")]
SWAPS = dict(PAIRS) | {second: first for first, second in PAIRS}
QUICK = ["tests/figures", "tests/evaluation", "tests/pipeline", "tests/wording"]
SLOW = ["tests/evaluation/test_simulation.py"]
MOST_SECONDS = 240


class Mutation(NamedTuple):
    file: Path
    line: int
    before: str
    after: str
    # The place of its node in a walk of the file's tree.
    place: int


def swap(node):
    """Changes the node in place, and says whether it could."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            node.op = SWAPS[type(op)]()
        case ast.Compare(ops=[op, *rest]) if type(op) in SWAPS:
            node.ops = [SWAPS[type(op)](), *rest]
        case ast.Name(id=name, ctx=ast.Load()) if name in SWAPS:
            node.id = SWAPS[name]
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in SWAPS:
            node.attr = SWAPS[name]
        case _:
            return False
    return True


def joins_text(node):
    """A plus between strings or lists would only crash as a minus, which any test catches."""
    match node:
        case ast.BinOp(op=ast.Add(), left=left, right=right) | ast.AugAssign(op=ast.Add(), target=left, value=right):
            return joins_text(left) or joins_text(right)
        case ast.IfExp(body=body):
            return joins_text(body)
    return isinstance(node, ast.JoinedStr | ast.List) or isinstance(getattr(node, "value", None), str)


def possible(root):
    files = (file for part in ("evaluation", "figures") for file in sorted((root / "generator" / part).rglob("*.py")))
    for file in (each for each in files if each.name not in COSMETIC):
        for place, node in enumerate(ast.walk(ast.parse(file.read_text()))):
            if not joins_text(node) and swap(changed := copy.copy(node)):
                yield Mutation(file, node.lineno, ast.unparse(node), ast.unparse(changed), place)


def passes(root, nearest="figures"):
    folders = sorted(QUICK, key=lambda folder: not folder.endswith(nearest))
    command = [sys.executable, "-m", "pytest", "-x", "--tb=no", *folders, *(f"--ignore={file}" for file in SLOW)]
    try:
        return subprocess.run(command, cwd=root, capture_output=True, timeout=MOST_SECONDS).returncode == 0
    except subprocess.TimeoutExpired:
        print(f"Stopped after {MOST_SECONDS} seconds, which counts as failing.")
        return False


def survives(mutation, root):
    source = mutation.file.read_text()
    tree = ast.parse(source)
    swap(list(ast.walk(tree))[mutation.place])
    mutation.file.write_text(ast.unparse(tree))
    # The numbers of an analysis are tested beside the figure that shows them.
    is_shown = {"figures", "analyses"} & set(mutation.file.relative_to(root).parts)
    survived = passes(root, "figures" if is_shown else "evaluation")
    mutation.file.write_text(source)
    return survived


def copy_project(root):
    for folder in ("generator", "templates", "tests", "benchmarks", "data", "content"):
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "digest.toml"):
        shutil.copy(ROOT / file, root)


def main(seed=0, how_many=40):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        copy_project(root)
        if not passes(root):
            sys.exit("The quick tests fail with nothing planted.")
        every, caught = list(possible(root)), 0
        for mutation in random.Random(seed).sample(every, how_many):
            survived = survives(mutation, root)
            caught += not survived
            where = f"{mutation.file.relative_to(root)}:{mutation.line}"
            print("SURVIVED" if survived else "caught", where, mutation.before, "->", mutation.after, flush=True)
        print(f"Caught {caught} of {how_many}, picked among {len(every)} with seed {seed}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
