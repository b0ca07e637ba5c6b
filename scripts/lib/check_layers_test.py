#!/usr/bin/env python3
"""Shows that each rule of scripts/check-layers can fail."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "check-layers"


def check(files: dict[str, str]) -> "subprocess.CompletedProcess[str]":
    """Runs the script on a tree in which each file has one include."""
    with tempfile.TemporaryDirectory() as root:
        for name, included in files.items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"// First line.\n#include {included}\n")
        return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)


class CheckLayers(unittest.TestCase):
    def test_accepts_what_the_table_allows(self) -> None:
        result = check({
            "core/graph.cc": "<boost/graph/graph_traits.hpp>",
            "solver/backends/detail/api.h": "<z3.h>",
            "analysis/arg.h": '"hone/solver/solver.h"',
            "formalisms/lts.h": '"hone/analysis/concepts.h"',
            "checkers/certifier/check.cc": '"hone/solver/backends/backends.h"',
            "checkers/cli/run.cc": '"hone/checkers/verifier.h"',
            "tests/any_test.cc": "<z3.h>",
        })
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_rejects_each_breach_with_its_place(self) -> None:
        innocent = {"checkers/verifier.h": '"hone/analysis/arg.h"',
                    "docs/library.md": "<hone/solver/backends/z3.h>",
                    "solver/backends/z3.h": '"hone/solver/backends/detail/leaked.h"'}
        for file, included, reason in [
            ("core/a.cc", '"hone/solver/solver.h"', "core/ may not use solver/"),
            ("core/a.cc", "<hone/tests/support/printers.h>", "core/ may not use tests/"),
            ("core/a.cc", '"../solver/solver.h"', "write our headers as"),
            ("core/detail/a.h", "<boost/graph/graph_traits.hpp>", "Boost belongs in .cc files"),
            ("solver/a.cc", "<cvc5/cvc5.h>", "belongs in solver/backends/"),
            ("solver/backends/detail/leaked.h", "<z3.h>", "no library but Abseil"),
            ("analysis/a.cc", '"hone/solver/backends/z3.h"', "analysis/ may not use solver/backends/"),
            ("analysis/a.cc", '"hone/core/detail/typing.h"', "a detail of another layer"),
            ("formalisms/a.cc", '"hone/analysis/arg.h"', "formalisms/ may not use analysis/"),
            ("checkers/certifier/a.cc", '"hone/analysis/arg.h"', "the certifier may not"),
            ("checkers/certifier/a.cc", '"hone/checkers/verifier.h"', "the certifier may not"),
            ("checkers/suite/a.cc", '"hone/checkers/cli/run.h"', "suite/ may not use checkers/cli/"),
            ("checkers/process/a.cc", '"hone/checkers/verifier.h"', "may not use checkers/portfolio/"),
            ("checkers/cli/a.cc", '"hone/checkers/sysml/detail/a.h"', "a detail of another folder"),
            ("checkers/misc/a.cc", '"hone/checkers/verifier.h"', "has no place in the order"),
        ]:
            with self.subTest(file=file, included=included):
                result = check({**innocent, file: included})
                self.assertEqual(result.returncode, 1)
                self.assertTrue(result.stdout.startswith(f"{file}:2: error: "), result.stdout)
                self.assertIn(reason, result.stdout)

    def test_rejects_a_page_that_names_a_missing_header(self) -> None:
        result = check({"core/a.h": "<map>", "docs/page.md": "<hone/core/gone.h>"})
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stdout, "docs/page.md: error: hone/core/gone.h does not exist\n")

    def test_rejects_an_empty_tree(self) -> None:
        self.assertEqual(check({}).returncode, 1)


if __name__ == "__main__":
    unittest.main()
