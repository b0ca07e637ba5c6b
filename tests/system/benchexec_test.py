"""Tries the tool-info module against the BenchExec that is on PYTHONPATH."""

import importlib.util
import subprocess
import sys
import unittest
from pathlib import Path

from support import HONE, MODELS, ROOT, InScratch


@unittest.skipUnless(importlib.util.find_spec("benchexec"), "BenchExec is not on PYTHONPATH")
class BenchExec(InScratch):
    def result(self, task, *options, **details):
        from benchexec import util
        sys.path.insert(0, str(ROOT / "contrib"))
        tool = importlib.import_module("toolinfo.hone").Tool()
        executable = tool.executable(tool.ToolLocator(tool_directory=str(Path(HONE).parents[1])))
        self.assertRegex(tool.version(executable), r"^\d+\.\d+\.\d+$")
        self.assertIn(HONE, tool.program_files(executable))
        limits = tool.ResourceLimits(memory=2 << 30, cpu_cores=1)
        words = tool.cmdline(executable, list(options), tool.Task.with_files([str(task)], **details), limits)
        done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        output = tool.RunOutput(done.stdout.splitlines(keepends=True))
        ending = util.ProcessExitCode.create(value=done.returncode)
        return tool.determine_result(tool.Run(words, ending, output, None))

    def test_each_answer_has_its_result(self):
        self.write("p.c", "void reach_error(void);\nint main(void) { if (sizeof(long) == 4) reach_error(); }")
        self.write("p.prp", "CHECK( init(main()), LTL(G ! call(reach_error())) )")
        for model, expected in [("ILP32", "false(unreach-call)"), ("LP64", "true")]:
            self.assertEqual(self.result(self.folder / "p.c", property_file=str(self.folder / "p.prp"),
                                         options={"language": "C", "data_model": model}), expected)
        self.assertEqual(self.result(MODELS / "overflow.cfa"), "false")
        result = self.result(MODELS / "counter.cfa", "--engine", "bmc", "--max-depth", "1")
        self.assertEqual(result, "unknown")
        self.assertEqual(self.result(MODELS / "counter.cfa", "--timeout", "0.000001"), "TIMEOUT")
        self.assertEqual(self.result(self.folder / "missing.c"), "ERROR")

    def test_true_means_that_no_trace_exists(self):
        from benchexec import util
        sys.path.insert(0, str(ROOT / "contrib"))
        tool = importlib.import_module("toolinfo.hone").Tool()
        for line, status, expected in [("satisfied", 0, "false"), ("not satisfied", 1, "true"),
                                       ("unsafe", 3, "false"), ("satisfied", 70, "ERROR")]:
            ending = util.ProcessExitCode.create(value=status)
            run = tool.Run(["hone"], ending, tool.RunOutput([line + "\n"]), None)
            self.assertEqual(tool.determine_result(run), expected)

    def test_a_circuit_may_come_with_a_property_file(self):
        self.write("bad.prp", "CHECK( LTL(G ! bad) )")
        result = self.result(MODELS / "tickets.btor2", property_file=str(self.folder / "bad.prp"))
        self.assertEqual(result, "false")
