"""What the tests of the whole program share. HONE names the binary."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HONE = os.environ["HONE"]
ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "examples/models"
SCRIPT = ["--tool", "script=sh {task}", "--safe", "script=^yes$", "--unsafe", "script=^no$"]


class InScratch(unittest.TestCase):
    def setUp(self):
        self.make_folder("hone ü%j")

    def make_folder(self, prefix):
        folder = tempfile.TemporaryDirectory(prefix=prefix)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def hone(self, *words):
        return subprocess.run([HONE, *words], cwd=self.folder, capture_output=True, text=True, timeout=200)

    def records(self, name="hone-results.jsonl"):
        path = self.folder / name
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
