"""However a command ends, it leaves no part of a file and no process."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support import HONE, MODELS, ROOT, InScratch

OVERFLOW = ["check", MODELS / "overflow.cfa"]
TICKETS = ["check", MODELS / "tickets.btor2"]
DISCOUNT = ["check", ROOT / "examples/c/discount.c"]
SUITE = ["suite", MODELS / "counter.cfa", "--results", "stored/results.jsonl"]
# Each takes the name of its output next.
WRITERS = [
    *([*OVERFLOW, option] for option in ("--evidence", "--cex", "--draw", "--html")),
    *([*TICKETS, option] for option in ("--witness", "--vcd")),
    *([*DISCOUNT, option] for option in ("--witness", "--harness")),
    ["export", MODELS / "counter.cfa", "--out"],
    ["verify", MODELS / "hoist.sysml", "--scope", "Site::Kit", "--materialize"],
    *([*SUITE, option] for option in ("--csv", "--html")),
]
PRINTERS = [OVERFLOW, ["states", MODELS / "mutex.pnml"], ["traces", MODELS / "counter.cfa"],
            ["export", MODELS / "counter.cfa"], ["verify", MODELS / "hoist.sysml", "--list"], SUITE,
            ["--help"], ["check", "--help"], ["--version"], ["--man"]]
STOPS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
# No engine can decide it.
ENDLESS = """main process p { var x : int  var y : int  var z : int  init loc a  error loc e
  a -> a { x := x + 1  y := y + 2  z := z + 1 }
  a -> e { assume x > 1 and y > 1 and z > 1 and x * x * x + y * y * y = z * z * z } }"""


def processes_in(folder):
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if (entry / "cwd").readlink() == folder.resolve():
                found.append(int(entry.name))
        except OSError:
            pass
    return found


def heed_stops():
    """Under nohup the tests inherit an ignored signal, which hone would go on ignoring."""
    for stop in STOPS:
        signal.signal(stop, signal.SIG_DFL)


class Endings(InScratch):
    def setUp(self):
        super().setUp()
        (self.folder / "stored").mkdir()

    def run_with(self, words, **how):
        how.setdefault("stdout", subprocess.PIPE)
        return subprocess.run([HONE, *words], cwd=self.folder, stderr=subprocess.PIPE, text=True,
                              timeout=200, **how)

    def expect_only(self, *names):
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(["stored", *names]))
        self.assertEqual(processes_in(self.folder), [])

    def test_a_write_that_fails_halfway_keeps_the_old_file(self):
        def with_little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))

        self.run_with(SUITE)
        for words in WRITERS:
            self.write("out", "old")
            done = self.run_with([*words, "out"], preexec_fn=with_little_room)
            with self.subTest(words):
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn("out: error: cannot write", done.stderr)
                self.assertEqual((self.folder / "out").read_text(), "old")
                self.expect_only("out")

    def test_an_output_that_cannot_be_written_is_named(self):
        for words in WRITERS:
            for path, cause in (("missing/out", "No such file"), ("stored", "directory"),
                                ("/dev/full", "No space")):
                done = self.run_with([*words, path])
                with self.subTest(words, path=path):
                    self.assertEqual(done.returncode, 2, done.stderr)
                    self.assertRegex(done.stderr, f"{path}: error: .*{cause}")
                    self.expect_only()

    def test_a_full_standard_output_is_an_error(self):
        for words in PRINTERS:
            with self.subTest(words), open("/dev/full", "w") as full:
                done = self.run_with(words, stdout=full)
                self.assertEqual(done.returncode, 2)
                self.assertIn("cannot write to standard output", done.stderr)

    def test_a_closed_pipe_changes_nothing_else(self):
        self.run_with(SUITE)
        for words in PRINTERS:
            reading, writing = os.pipe()
            os.close(reading)
            done = self.run_with(words, stdout=writing)
            os.close(writing)
            with self.subTest(words):
                usual = self.run_with(words)
                self.assertEqual((done.returncode, done.stderr), (usual.returncode, usual.stderr))
                self.expect_only()

    def start_endless(self, *words):
        self.write("endless.cfa", ENDLESS)
        process = subprocess.Popen([HONE, *words, "--timeout", "150"], cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_stops)
        self.addCleanup(process.kill)
        while len(processes_in(self.folder)) < 2 and process.poll() is None:
            time.sleep(0.01)
        return process

    def test_a_signal_ends_each_command_with_unknown(self):
        for words in (["check", "endless.cfa", "--evidence", "out"], ["traces", "endless.cfa"],
                      ["suite", "endless.cfa", "--results", "stored/results.jsonl"]):
            for stop in STOPS:
                process = self.start_endless(*words)
                process.send_signal(stop)
                _, errors = process.communicate(timeout=100)
                with self.subTest(words, signal=stop):
                    self.assertEqual(process.returncode, 3, errors)
                    self.expect_only("endless.cfa")
                shutil.rmtree(self.folder / "stored")
                (self.folder / "stored").mkdir()

    def test_a_killed_worker_ends_the_check_with_unknown(self):
        process = self.start_endless("check", "endless.cfa", "--evidence", "out")
        leader = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        os.kill(leader, signal.SIGKILL)
        output, _ = process.communicate(timeout=100)
        self.assertEqual((process.returncode, output.splitlines()[0]), (3, "unknown"))
        self.expect_only("endless.cfa")
