"""usage: expect_errors.py SOURCE COMPILER [FLAG...]

Compiles the source, and fails unless its assertions fail just as its `// error: TEXT` comments say.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path


def main(source, *command):
    expected = Counter(re.findall(r"; +// error: (.*)", Path(source).read_text()))
    output = subprocess.run([*command, "-fsyntax-only", source], capture_output=True, text=True,
                            env={**os.environ, "LC_ALL": "C"}).stderr
    errors = re.findall(r"^\S+ (?:fatal )?error: (.*)", output, re.MULTILINE)
    found = Counter(next((text for text in expected if text in error), error) for error in errors)
    if expected and found == expected:
        return 0
    print(output, f"missing: {dict(expected - found)}", f"unexpected: {dict(found - expected)}", sep="\n")
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
