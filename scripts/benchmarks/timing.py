"""What the benchmarks share."""

import os
import random
import re
import resource
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEST = os.environ.get("PEST", str(ROOT / "build/bin/pest"))
LLVM = re.findall(r"build clang-(\d+)", (ROOT / "scripts/packages.txt").read_text())[0]


def child_seconds() -> float:
    """The CPU time of all child processes so far, and not Python's."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(*words: object, cache: str | None = None) -> float:
    """Of a command, with its compilers and workers."""
    before = child_seconds()
    environment = os.environ | {"PEST_CACHE": cache} if cache else None
    done = subprocess.run([str(word) for word in words], env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return child_seconds() - before


def twin_module(name: str, folder: Path) -> Path:
    """A built-in module whose one variant is the oracle again, so that it never fails, crashes or hangs."""
    twin = shutil.copytree(ROOT / "modules" / name, folder / name, ignore=shutil.ignore_patterns("variants*"))
    (twin / "variants").mkdir()
    (twin / "variants/twin.cpp").write_text(re.sub(r"\boracle\(", "bug(", (twin / "oracle.cpp").read_text()))
    return Path(twin)


def triangle_row(draw: random.Random) -> str:
    """A random test of triangle with its right answer, as a line of CSV."""
    sides = [draw.randint(0, 12) for _ in range(3)]
    kind = ["equilateral", "isosceles", "scalene"][len(set(sides)) - 1]
    return " ".join(map(str, sides)) + "," + ("not_a_triangle" if 2 * max(sides) >= sum(sides) else kind) + "\n"
