"""No output replaces a file that was read, and a resumed suite notices when such a file has changed."""

import json
import os
import shutil
import subprocess
import time
import unittest.mock

from support import HONE, MODELS, ROOT, SCRIPT, InScratch

FILES = {
    "m.c": '#include <assert.h>\n#include "f.h"\nint main(void) { assert(f() == WANTED); }\n',
    "inc/f.h": '#include "deep.h"\nint f(void);\n',
    "inc/deep.h": "#define WANTED 1\n",
    "lib.c": "int f(void) { return 1; }\n",
    "other.cc": "int g();\n",
    "flags.rsp": "-Iinc\n",
    "compile_commands.json": json.dumps([{"directory": ".", "file": name, "command": f"cc @flags.rsp {name}"}
                                         for name in ("m.c", "lib.c", "other.cc")]),
    "refused.json": json.dumps([{"file": name, "command": f"cc -ffast-math {name}"}
                                for name in ("m.c", "lib.c")]),
    "task.yml": "input_files: [m.c, lib.c]\nproperties:\n- property_file: reach.prp\n",
    "reach.prp": "CHECK( init(main()), LTL(G ! call(reach_error())) )\n",
    "m.xsts": "var x : integer = 0 trans { x := (x + 1) % 3; } init {} env {}\n",
    "p.ltl": "G x < 3\n",
    "p.hoa": 'HOA: v1\nStart: 0\nAP: 1 "x > 5"\nAcceptance: 1 Inf(0)\n'
             '--BODY--\nState: 0 {0}\n[0] 0\n--END--\n',
    "tasks.tsv": "task\tltl\nm.xsts\tp.ltl\n",
    "all.set": "*.tsv\n",
    "tool.sh": "echo yes\n",
    "empty.h": "",
    "empty.c": '#include "empty.h"\nint main(void) {}\n',
    "site/hoist.sysml": "// Written by hone verify. Verify it together with the model.\n"
                        "package P { part def A; }\n",
}
C = ["m.c", "lib.c", "-Iinc"]


class WithFiles(InScratch):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            self.write(name, text)


class Outputs(WithFiles):
    def expect_refusal(self, *words):
        with self.subTest(words):
            done = self.hone(*words)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "this is an input|named like a model|which hone did not write")
            self.assertEqual({name: (self.folder / name).read_text() for name in FILES}, FILES)

    def test_no_option_replaces_a_header(self):
        for option in ("--evidence", "--witness", "--harness", "--cex", "--draw", "--draw-arg", "--html"):
            self.expect_refusal("check", *C, option, "inc/deep.h")
        self.expect_refusal("contracts", "compile_commands.json", "--sarif=flags.rsp")
        self.expect_refusal("contracts", "empty.c", "--emit-tests", "empty.h")
        self.expect_refusal("export", "empty.c", "--out", "empty.h")

    def test_what_an_input_or_an_option_names_is_kept(self):
        for name in ("lib.c", "other.cc", "flags.rsp", "inc/f.h"):
            self.expect_refusal("check", "compile_commands.json", "--evidence", name)
        self.expect_refusal("check", "refused.json", "--html", "lib.c")
        for name in ("lib.c", "reach.prp"):
            self.expect_refusal("check", "task.yml", "-Iinc", "--evidence", name)
        self.expect_refusal("check", "m.xsts", "--ltl", "p.ltl", "--evidence", "p.ltl")
        self.expect_refusal("check", "m.xsts", "--hoa", "p.hoa", "--html", "p.hoa")
        self.expect_refusal("verify", "site", "--materialize", "site/hoist.sysml")

    def test_a_link_or_standard_input_hides_nothing(self):
        os.symlink("inc/f.h", self.folder / "soft")
        os.link(self.folder / "inc/f.h", self.folder / "hard")
        os.symlink("inc", self.folder / "folder")
        for name in ("soft", "hard", "folder/f.h", "site/../inc/f.h"):
            self.expect_refusal("check", *C, "--evidence", name)
        self.expect_refusal("check", "m.c", "-Ifolder", "--evidence", "inc/f.h")
        with open(self.folder / "lib.c") as source:
            done = subprocess.run([HONE, "check", "-", "--format", "c", "--html", "lib.c"], stdin=source,
                                  cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)

    def test_a_source_that_the_run_does_not_read_is_kept_too(self):
        for option in ("--evidence", "--harness", "--cex", "--html"):
            self.expect_refusal("check", "m.xsts" if option != "--harness" else "empty.c", option, "lib.c")

    def test_a_suite_keeps_its_lists_its_tools_and_what_its_runs_read(self):
        for name in ("tasks.tsv", "m.xsts", "p.ltl"):
            self.expect_refusal("suite", "all.set", "--csv", name)
        self.expect_refusal("suite", "m.c", "--tool", "t=sh tool.sh {task}", "--safe", "t=yes",
                            "--html", "tool.sh")
        self.expect_refusal("suite", "m.c", "--csv", "lib.c", "--", "--link", "lib.c")
        self.expect_refusal("suite", "m.c", "lib.c", "--", "--evidence", "lib.c")
        self.expect_refusal("suite", "empty.c", "--results", "empty.h")
        self.expect_refusal("suite", "compile_commands.json", "--html", "inc/deep.h")
        self.expect_refusal("suite", "--report", "hone-results.jsonl", "--csv", "inc/deep.h")
        self.hone("suite", "m.xsts", "--results", "other.jsonl")
        self.expect_refusal("suite", "--report", "other.jsonl", "--csv", "m.xsts")

    def test_an_interrupted_suite_replaces_only_its_own_views(self):
        self.write("slow.sh", "touch started; sleep 60")
        self.hone("suite", "tool.sh", *SCRIPT, "--html", "page.html")
        for page, status in (("inc/f.h", 2), ("page.html", 3)):
            (self.folder / "started").unlink(missing_ok=True)
            suite = subprocess.Popen([HONE, "suite", "slow.sh", *SCRIPT, "--html", page], cwd=self.folder,
                                     stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            while suite.poll() is None and not (self.folder / "started").exists():
                time.sleep(0.02)
            suite.terminate()
            self.assertEqual(suite.wait(), status)
        self.assertEqual((self.folder / "inc/f.h").read_text(), FILES["inc/f.h"])

    def test_an_earlier_output_is_replaced_and_the_report_lists_the_inputs(self):
        self.write("proof", "old")
        report = json.loads(self.hone("check", *C, "--json", "--evidence", "proof").stdout)
        self.assertIn("hone-evidence", (self.folder / "proof").read_text())
        self.assertEqual([path for path in report["inputs"] if not path.startswith("/")],
                         ["m.c", "lib.c", "inc/f.h", "inc/deep.h"])


class Resuming(WithFiles):
    def resume(self, *words):
        """The last outcome, and how many runs the results hold."""
        self.hone("suite", *words)
        last = self.records()[-1]
        self.assertTrue((self.folder / last["output"]).exists())
        return last["verdict"] if last["outcome"] == "unjudged" else last["outcome"], len(self.records())

    def test_each_file_that_a_run_reads_counts(self):
        for words, name, text, after in [
            (["compile_commands.json"], "lib.c", "int f(void) { return 2; }\n", "unsafe"),
            (["compile_commands.json"], "flags.rsp", "-Inone\n", "rejected"),
            (["m.c", "--", "--link", "lib.c", "-Iinc"], "lib.c", "int f(void) { return 2; }\n", "unsafe"),
            (["m.c", "--", "--link", "lib.c", "-Iinc"], "inc/deep.h", "#define WANTED 2\n", "unsafe"),
            (["m.xsts", "--", "--ltl", "p.ltl"], "p.ltl", "G x < 1\n", "unsafe"),
            (["m.xsts", "--", "--hoa", "p.hoa"], "p.hoa", FILES["p.hoa"].replace(">", "<"), "unsafe"),
        ]:
            with self.subTest(name=name, words=words):
                (self.folder / "hone-results.jsonl").unlink(missing_ok=True)
                self.assertEqual([self.resume(*words), self.resume(*words)], [("safe", 1)] * 2)
                self.write(name, text)
                self.assertEqual([self.resume(*words), self.resume(*words)], [(after, 2)] * 2)
                self.write(name, FILES[name])
                self.assertEqual(self.resume(*words), ("safe", 3))
                self.assertEqual(self.records()[2], self.records()[0])

    def test_a_header_that_was_missing_or_comes_to_hide_another_counts(self):
        (self.folder / "inc").rename(self.folder / "aside")
        self.assertEqual(self.resume("compile_commands.json"), ("rejected", 1))
        (self.folder / "aside").rename(self.folder / "inc")
        self.assertEqual(self.resume("compile_commands.json"), ("safe", 2))
        self.write("f.h", "int f(void);\n#define WANTED 2\n")
        self.assertEqual(self.resume("compile_commands.json"), ("unsafe", 3))

    def test_the_include_path_of_the_environment_counts(self):
        self.write("deep.h", "#define WANTED 2\n")
        self.write("w.c", "#include <assert.h>\n#include <deep.h>\nint main(void) { assert(WANTED == 1); }\n")
        for path, expected in (("inc", ("safe", 1)), (".", ("unsafe", 2))):
            with unittest.mock.patch.dict(os.environ, CPATH=path):
                self.assertEqual(self.resume("w.c"), expected)

    def test_a_copy_of_a_suite_has_its_own_headers(self):
        self.assertEqual(self.resume("compile_commands.json"), ("safe", 1))
        original = self.folder
        self.make_folder("copy")
        shutil.copytree(original, self.folder, dirs_exist_ok=True)
        self.write("inc/deep.h", "#define WANTED 2\n")
        self.assertEqual(self.resume("compile_commands.json"), ("unsafe", 2))

    def test_the_property_file_of_a_circuit_is_not_passed_on(self):
        self.write("c.yml", f"input_files: {MODELS / 'tickets.btor2'}\n"
                            "properties:\n- property_file: reach.prp\n")
        self.assertEqual(self.resume("c.yml"), ("unsafe", 1))

    def test_results_without_inputs_are_reported_resumed_and_added_to(self):
        fixture = (ROOT / "tests/checkers/fixtures/results-v1.jsonl").read_text()
        tool = ["m.c", "--tool", "t=sh tool.sh {task}", "--safe", "t=yes"]
        self.resume(*tool)
        old = self.records()[0]
        del old["inputs"], old["inputs_key"]
        self.write("hone-results.jsonl", fixture + json.dumps(old) + "\n")
        count = len(self.records())
        self.assertEqual(self.resume(*tool), ("safe", count))
        self.assertEqual(self.resume(MODELS / "counter.cfa", "--config", "new"), ("safe", count + 1))
        summary = json.loads(self.hone("suite", "--report", "hone-results.jsonl", "--json").stdout)
        self.assertLess({"hone", "t"}, {each["name"] for each in summary["configurations"]})
