"""usage: seed.py BUILD-FOLDER [PART-OF-A-NAME], or seed.py --check, which only looks for each place."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from compile_commands import compilations
from faults import FAULTS

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = "tests/random_verdicts"


def faulty_source(fault):
    source = (ROOT / fault.file).read_text()
    if source.count(fault.right) != 1:
        sys.exit(f"{fault.file}: the place for the fault '{fault.name}' is gone or ambiguous")
    return source.replace(fault.right, fault.wrong)


def replacing_output(words, output):
    at = words.index("-o") + 1
    return [*words[:at], str(output), *words[at + 1:]]


def link_with(fault, build, scratch):
    """An object that comes before the libraries takes the place of their member."""
    every = compilations(build)
    how = every[ROOT / fault.file]
    member = [source for source in every if every[source] == how]
    (scratch / "faulty.cc").write_text("".join(
        faulty_source(fault) if source == ROOT / fault.file else source.read_text() for source in member))
    words = [str(scratch / "faulty.cc") if word == str(how.file) else word
             for word in shlex.split(how.command)]
    subprocess.run([*replacing_output(words, scratch / "faulty.o"), "-w", "-O0"], cwd=build, check=True)
    link = subprocess.check_output(["ninja", "-t", "commands", "-s", PROGRAM], cwd=build, text=True)
    words = replacing_output(shlex.split(link.split("&&")[1]), scratch / "faulty")
    subprocess.run([words[0], scratch / "faulty.o", *words[1:]], cwd=build, check=True)
    return scratch / "faulty"


def answers(program, fault):
    lines = subprocess.check_output([program, *fault.checks.split()], text=True).splitlines()
    return [(verdict, int(rejections)) for verdict, rejections in map(str.split, lines)]


def is_caught(fault, build):
    sound = answers(build / PROGRAM, fault)
    with tempfile.TemporaryDirectory() as scratch:
        faulty = answers(link_with(fault, build, Path(scratch)), fault)
    wrong = sum({ours[0], theirs[0]} == {"safe", "unsafe"} for ours, theirs in zip(sound, faulty))
    rejected = sum(rejections > 0 for _, rejections in faulty)
    print(f"{fault.name}: {rejected} of {len(faulty)} rejected, {wrong} wrong", flush=True)
    return rejected > 0 and wrong == 0 and not any(rejections for _, rejections in sound)


if __name__ == "__main__":
    if sys.argv[1] == "--check":
        for each in FAULTS:
            faulty_source(each)
    else:
        chosen = [fault for fault in FAULTS if "".join(sys.argv[2:]) in fault.name]
        sys.exit(not all([is_caught(fault, Path(sys.argv[1])) for fault in chosen]))
