#!/usr/bin/env python3
"""usage: tidy.py BUILD-FOLDER FILE...

Runs clang-tidy on the files that have not already passed with the same content, headers and flags.
Most of its time goes to the library headers, so files are joined into batches that read them once.
"""

import concurrent.futures
import dataclasses
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from compile_commands import compilations

ROOT = Path(__file__).resolve().parents[2]
CONFIG = ROOT / ".clang-tidy"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hone" / "lint"
JOBS = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
BATCH_LINES = 6000
LOCATION = re.compile(r"^(/[^:\n]+):(\d+):(?=\d+: (\w+|fatal error):)", re.MULTILINE)


@dataclasses.dataclass
class Unit:
    path: Path
    flags: tuple[str, ...]
    receipt: Path = Path()  # The file whose existence says that this unit has passed.

    @functools.cached_property
    def text(self) -> str:
        return f'#include "{self.path}"\n' if self.path.suffix == ".h" else self.path.read_text() + "\n"

    @property
    def lines(self) -> int:
        return self.text.count("\n")


@dataclasses.dataclass
class Outcome:
    passed: bool
    report: str
    blamed: set[Path]


def meaningful_flags(command: str) -> tuple[str, ...]:
    """Drops the output, GCC's warnings and its precompiled header."""
    words = iter(shlex.split(command))
    kept = []
    for word in words:
        if word == "-isystem":
            kept += [word, next(words)]
        elif word.startswith(("-I", "-D", "-std=")):
            kept.append(word)
    return tuple(kept)


def make_units(build: Path, files: list[Path]) -> list[Unit]:
    flags = {source: meaningful_flags(how.command) for source, how in compilations(build).items()}
    outside = ("-std=c++20", f"-I{build}/include")
    # A header may need the system folders of the sources beside it, such as Clang's.
    beside = {path.parent: own for path, own in flags.items() if "-isystem" in own}
    return [Unit(path, flags.get(path, beside.get(path.parent, outside))) for path in sorted(files)]


@functools.cache
def real_path(name: str) -> Path:
    """Our headers are reached through the links in build/include/hone."""
    return Path(name).resolve()


def read_dependencies(units: list[Unit], scratch: Path) -> dict[Path, list[Path]]:
    """A unit that cannot be preprocessed is left out."""
    database = scratch / "scan.json"
    database.write_text(json.dumps([
        {"directory": str(ROOT), "file": str(unit.path),
         "arguments": ["/usr/bin/clang++-19", *unit.flags, "-x", "c++", "-c", str(unit.path)]}
        for unit in units]))
    scan = subprocess.run(["clang-scan-deps-19", f"-compilation-database={database}", "-j", str(JOBS)],
                          stdout=subprocess.PIPE, text=True)
    found = {}
    for rule in scan.stdout.replace("\\\n", " ").splitlines():
        names = re.findall(r"(?:\\.|\S)+", rule.partition(": ")[2])
        paths = [real_path(name.replace("\\ ", " ")) for name in names]
        found[paths[0]] = paths
    return found


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def pending_units(build: Path, files: list[Path], scratch: Path) -> list[Unit]:
    units = make_units(build, files)
    dependencies = read_dependencies(units, scratch)
    version = subprocess.run(["clang-tidy-19", "--version"], capture_output=True, text=True, check=True)
    tool = [*re.findall(r"version \S+", version.stdout), digest(CONFIG), digest(Path(__file__))]
    # A header is linted with the sources that include it.
    covered = {path for source, paths in dependencies.items() if source.suffix != ".h" for path in paths[1:]}
    pending = []
    for unit in units:
        facts = [*tool, str(unit.path), *unit.flags, *map(digest, dependencies.get(unit.path, []))]
        portable = "\n".join(facts).replace(str(build), "BUILD").replace(str(ROOT), "ROOT")
        unit.receipt = CACHE / hashlib.sha256(portable.encode()).hexdigest()
        if unit.path not in covered and not (unit.path in dependencies and unit.receipt.exists()):
            pending.append(unit)
    return pending


def batches(units: list[Unit]) -> Iterator[list[Unit]]:
    def family(unit: Unit) -> tuple[str, tuple[str, ...]]:
        return unit.path.relative_to(ROOT).parts[0], unit.flags

    for _, members in itertools.groupby(sorted(units, key=family), key=family):
        batch: list[Unit] = []
        for unit in members:
            if batch and sum(member.lines for member in batch) + unit.lines > BATCH_LINES:
                yield batch
                batch = []
            batch.append(unit)
        yield batch


def original_place(batch: list[Unit], line: int) -> tuple[Path, int]:
    for unit in batch[:-1]:
        if line <= unit.lines:
            return unit.path, line
        line -= unit.lines
    return batch[-1].path, line


def run_joined(batch: list[Unit], tool: list[str], separator: list[str]) -> Outcome:
    """Joins the texts rather than including them, as some checks look only at the main file."""
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as joined:
        joined.write("".join(unit.text for unit in batch))
        joined.flush()
        folders = sorted({f"-iquote{unit.path.parent}" for unit in batch})
        result = subprocess.run([*tool, joined.name, *separator, *batch[0].flags, *folders],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    blamed = set()

    def relocate(match: re.Match[str]) -> str:
        path, line = real_path(match[1]), int(match[2])
        if match[1] == joined.name:
            path, line = original_place(batch, line)
        if match[3] != "note":
            blamed.add(path)
        return f"{path.relative_to(ROOT) if path.is_relative_to(ROOT) else path}:{line}:"

    # The numbers beside quoted lines are those of the joined text.
    report = re.sub(r"(?m)^\d+ .* generated\.\n|^ *\d* \|", "", result.stdout)
    report = LOCATION.sub(relocate, report)
    return Outcome(result.returncode == 0, report, blamed)


def compilable_parts(batch: list[Unit]) -> list[list[Unit]]:
    """Moves files whose local names clash with an earlier file's into another batch."""
    if len(batch) == 1:
        return [batch]
    trial = run_joined(batch, ["clang++-19", "-fsyntax-only", "-w", "-ferror-limit=0"], [])
    if trial.passed:
        return [batch]
    clashing = [unit for unit in batch if unit.path in trial.blamed]
    if len(clashing) in (0, len(batch)):
        clashing = batch[len(batch) // 2:]
    return compilable_parts([unit for unit in batch if unit not in clashing]) + compilable_parts(clashing)


def lint(batch: list[Unit]) -> bool:
    outcome = run_joined(batch, ["clang-tidy-19", "--quiet", f"--config-file={CONFIG}"], ["--"])
    # A finding in a header, or a failure without a place, counts against the whole batch.
    traced = bool(outcome.blamed) and outcome.blamed <= {unit.path for unit in batch}
    complete = "[clang-diagnostic-error]" not in outcome.report
    for unit in batch:
        if outcome.passed or (traced and complete and unit.path not in outcome.blamed):
            unit.receipt.touch()
    if not outcome.passed:
        print(outcome.report, end="", flush=True)
    return outcome.passed


def main(build: str, *files: str) -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        pending = pending_units(Path(build).resolve(), [Path(f).resolve() for f in files], Path(scratch))
    with concurrent.futures.ThreadPoolExecutor(JOBS) as pool:
        parts = [part for parts in pool.map(compilable_parts, batches(pending)) for part in parts]
        print(f"clang-tidy: {len(pending)} files to lint, in {len(parts)} batches", flush=True)
        parts.sort(key=lambda part: -sum(unit.lines for unit in part))
        return 0 if all(list(pool.map(lint, parts))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
