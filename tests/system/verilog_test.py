"""Runs the example that goes through Yosys, and lets Yosys and ABC judge the witnesses."""

import re
import subprocess

from support import ROOT, InScratch

EXAMPLE = ROOT / "examples/verilog"


class Verilog(InScratch):
    def run_here(self, *words):
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True)

    def test_the_waveform_shows_the_fifth_entry(self):
        self.assertEqual(self.run_here(EXAMPLE / "check").returncode, 1)
        waves = (self.folder / "queue.vcd").read_text()
        code = re.search(r"\$var wire 3 (\S+) count ", waves)[1]
        self.assertEqual(re.findall(rf"^b(\d+) {code}$", waves, re.MULTILINE)[-1], "101")
        simulated = self.run_here("yosys", "-f", "verilog -formal", EXAMPLE / "queue.v", "-p",
                                  "prep -flatten -top queue; async2sync; dffunmap; "
                                  "sim -clock clk -r queue.wit")
        self.assertRegex(simulated.stdout, "Assert .* failed")
        answer = self.hone("check", "queue.btor2", "--output", "hwmcc").stdout
        self.assertTrue(answer.startswith("sat\nb0\n#0\n"))

    def test_the_mended_queue_has_an_inductive_witness_circuit(self):
        self.assertEqual(self.run_here(EXAMPLE / "check", "1").returncode, 0)
        self.assertEqual(self.hone("check", "queue.btor2", "--output", "hwmcc").stdout, "unsat\n")
        (self.folder / "queue.wit").rename(self.folder / "witness.aig")
        judged = self.run_here("berkeley-abc", "-c", "read witness.aig; logic; undc; strash; zero; fold; pdr")
        self.assertIn("Property proved", judged.stdout)
