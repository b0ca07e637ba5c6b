"""Runs suites on the one-node cluster that scripts/test-slurm starts. Its arrays have at most 3 elements."""

import os
import signal
import subprocess
import time

from support import HONE, MODELS, SCRIPT, InScratch

SLURM = ["--slurm", "--memory", "500", "--timeout", "30"]
# Settings of a user that would hide the jobs, or stall their submission.
HABITS = {"SQUEUE_QOS": "other", "SQUEUE_STATES": "FAILED", "SCANCEL_PARTITION": "none", "SBATCH_WAIT": "1"}


def queue(fields="%i"):
    listed = subprocess.run(["squeue", "--array", "--noheader", "--format", fields],
                            capture_output=True, text=True)
    return listed.stdout.splitlines()


class Slurm(InScratch):
    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)

    def start_held_suite(self, *options):
        """Of its four runs in one job, the third waits for the file `go`."""
        for name in "abd":
            self.write(f"{name}.sh", f"echo {name} >> ran; echo yes")
        self.write("c.sh", "touch held; until [ -e go ]; do sleep 0.1; done; echo c >> ran; echo yes")
        self.command = ["suite", "*.sh", *SCRIPT, *SLURM, "--chunk", "4", *options]
        suite = subprocess.Popen([HONE, *self.command], cwd=self.folder, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.DEVNULL, env={**os.environ, **HABITS})
        self.addCleanup(suite.wait)
        self.addCleanup(suite.kill)
        self.wait_for((self.folder / "held").exists)
        return suite

    def assert_each_ran_once(self):
        self.assertEqual(sorted((record["task"], record["verdict"]) for record in self.records()),
                         [(f"{name}.sh", "safe") for name in "abcd"])
        self.assertEqual(sorted((self.folder / "ran").read_text().split()), list("abcd"))

    def test_the_verdicts_are_those_of_a_local_run(self):
        suite = ["suite", f"{MODELS}/*.cfa", MODELS / "sum.smt2", MODELS / "mutex.system",
                 "--config", "default", "--config", "pdr=--engine pdr"]
        self.assertEqual(self.hone(*suite, "--results", "local.jsonl").returncode, 0)
        self.assertEqual(self.hone(*suite, *SLURM, "--chunk", "2").returncode, 0)
        local, remote = (sorted((run["task"], run["configuration"], run["verdict"])
                                for run in self.records(name))
                         for name in ("local.jsonl", "hone-results.jsonl"))
        self.assertEqual(remote, local)
        self.assertEqual({verdict for _, _, verdict in remote}, {"safe", "unsafe"})

    def test_a_cancelled_job_is_made_up_for(self):
        suite = self.start_held_suite("--partition", "other", "--account", "lab")
        self.assertEqual(queue("%P %a %m %l"), ["other lab 700M 4:00"])
        job = queue()[0]
        subprocess.run(["scancel", job], check=True)
        self.wait_for(lambda: job not in queue())
        self.write("go", "")
        self.assertEqual(suite.wait(100), 0)
        self.assert_each_ran_once()

    def test_the_same_command_takes_over_running_jobs(self):
        suite = self.start_held_suite()
        suite.kill()
        suite.wait()
        jobs = queue()
        again = subprocess.Popen([HONE, *self.command], cwd=self.folder, stdout=subprocess.DEVNULL)
        self.wait_for(lambda: len(self.records()) == 2)
        time.sleep(1)
        self.assertEqual(queue(), jobs)
        self.write("go", "")
        self.assertEqual(again.wait(100), 0)
        self.assert_each_ran_once()

    def test_an_interrupt_cancels_the_jobs_and_the_same_command_resumes(self):
        suite = self.start_held_suite()
        suite.send_signal(signal.SIGINT)
        self.assertEqual(suite.wait(100), 3)
        self.wait_for(lambda: not queue())
        self.write("go", "")
        self.assertEqual(self.hone(*self.command).returncode, 0)
        self.assert_each_ran_once()

    def test_a_refusal_is_passed_on(self):
        outcome = self.hone("suite", MODELS / "counter.cfa", *SLURM, "--partition", "missing")
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("partition", outcome.stderr)

    def test_a_job_that_can_never_start_is_an_error(self):
        outcome = self.hone("suite", MODELS / "counter.cfa", *SLURM, "--partition", "short")
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("PartitionTimeLimit", outcome.stderr)
        self.wait_for(lambda: not queue())

    def test_memory_for_each_core_replaces_that_for_the_job(self):
        suite = self.start_held_suite("--sbatch-option=--mem-per-cpu=900")
        self.assertEqual(queue("%m"), ["900M"])
        self.write("go", "")
        self.assertEqual(suite.wait(100), 0)
