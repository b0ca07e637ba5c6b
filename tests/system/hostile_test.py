"""Under caps on time and memory, each hostile input is answered or refused before it reaches a cap."""

from hostile_inputs import deep_cases, exponential_cases, huge_cases
from support import InScratch


class Hostile(InScratch):
    def expect_clean_ends(self, cases):
        for case in cases:
            content = case.content if isinstance(case.content, bytes) else case.content.encode()
            (self.folder / case.name).write_bytes(content)
            done = self.hone(case.command, case.name, *case.words, "--timeout", "150", "--memory", "3000")
            with self.subTest(case.name):
                output = done.stdout + done.stderr
                self.assertIn(done.returncode, (0, 2, 3), output[:1000])
                self.assertNotRegex(output[:5000], "limit reached|crashed|was killed")
                self.assertLess(len(done.stderr), 1000)

    def test_deep_nesting(self):
        self.expect_clean_ends(deep_cases())

    def test_exponential_growth(self):
        self.expect_clean_ends(exponential_cases())

    def test_huge_sizes(self):
        self.expect_clean_ends(huge_cases())
