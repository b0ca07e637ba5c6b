"""How each source is compiled, also where the build joins it with its neighbours."""

import json
import re
from pathlib import Path
from typing import NamedTuple


class Compilation(NamedTuple):
    file: Path  # What the compiler is given: the source, or a list of includes that has it.
    command: str


def compilations(build: Path) -> dict[Path, Compilation]:
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        is_list = file.parent.name == "Unity"
        for source in re.findall(r'#include "(.*)"', file.read_text()) if is_list else [file]:
            found[Path(source).resolve()] = Compilation(file, entry["command"])
    return found
