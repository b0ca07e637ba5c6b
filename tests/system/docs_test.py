"""Runs the commands that the docs show, and checks their excerpts and links."""

import os
import re
import subprocess

from support import HONE, ROOT, InScratch

TUTORIALS = [ROOT / "docs/tutorials" / name for name in ("link.md", "suites.md", "extend.md")]
PAGES = [ROOT / "README.md", *TUTORIALS, *sorted(set(ROOT.glob("docs/**/*.md")) - set(TUTORIALS))]
# Left out: this very test, benchmarks, and what scripts/test-slurm and scripts/test-package run.
RUN_ELSEWHERE = re.compile(r"^scripts/test|--slurm|^cpack|hone_bench|^bench/")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(InScratch):
    def run_line(self, line):
        build = os.path.dirname(os.path.dirname(HONE))
        environment = {**os.environ, "PATH": f"{build}/bin:{os.environ['PATH']}"}
        # The scripts keep their caches at home, and tutorials install there.
        if not line.startswith("scripts/"):
            environment["HOME"] = str(self.folder)
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.folder, env=environment,
                              capture_output=True, text=True, timeout=1800)
        expected = re.search(r"#.*exits with (\d)", line)
        self.assertEqual(done.returncode, int(expected[1]) if expected else 0, done.stdout + done.stderr)
        return done.stdout

    def setUp(self):
        self.make_folder("hone")
        for name in ("examples", "scripts"):
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").symlink_to(os.path.dirname(os.path.dirname(HONE)))

    def test_each_command_ends_as_shown(self):
        for page in PAGES:
            printed = ""
            for kind, text in blocks(page):
                for line in text.splitlines():
                    with self.subTest(page=page.name, line=line):
                        if kind == "output":
                            self.assertIn(line, printed)
                        elif kind == "sh" and not RUN_ELSEWHERE.search(line):
                            printed = self.run_line(line)

    def test_the_code_of_the_tutorials_is_that_of_the_examples(self):
        examples = " ".join(" ".join(path.read_text().split()) for pattern in ("*/*.cc", "*/CMakeLists.txt")
                            for path in (ROOT / "examples").glob(pattern))
        for page in TUTORIALS:
            for kind, text in blocks(page):
                if kind in ("cpp", "cmake"):
                    self.assertTrue(" ".join(text.split()) in examples, text)

    def test_each_link_leads_somewhere(self):
        for page in [*PAGES, ROOT / "AGENTS.md"]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
