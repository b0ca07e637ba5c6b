"""BenchExec's tool-info module for hone. With the folder above on PYTHONPATH, its name is `toolinfo.hone`."""

from collections.abc import Sequence
from typing import Any

from benchexec import result  # type: ignore[import]
from benchexec.tools.template import BaseTool2  # type: ignore[import]

VERDICTS = {
    "true": result.RESULT_TRUE_PROP,
    "false": result.RESULT_FALSE_PROP,
    "false(unreach-call)": result.RESULT_FALSE_REACH,
    "false(valid-deref)": result.RESULT_FALSE_DEREF,
    "false(valid-free)": result.RESULT_FALSE_FREE,
    "false(valid-memtrack)": result.RESULT_FALSE_MEMTRACK,
    "false(valid-memcleanup)": result.RESULT_FALSE_MEMCLEANUP,
    "false(no-overflow)": result.RESULT_FALSE_OVERFLOW,
    "false(termination)": result.RESULT_FALSE_TERMINATION,
    "unknown": result.RESULT_UNKNOWN,
    # As in a table of tasks, "true" means that no trace exists. A satisfied `E<> p` has one.
    "satisfied": result.RESULT_FALSE_PROP,
    "not satisfied": result.RESULT_TRUE_PROP,
    "safe": result.RESULT_TRUE_PROP,
    "unsafe": result.RESULT_FALSE_PROP,
}
LIMITS = {"time limit reached": result.RESULT_TIMEOUT, "memory limit reached": "OUT OF MEMORY"}
# Horn clauses and circuits hold their property, so the property file of such a task adds nothing.
OWN_PROPERTY = (".smt2", ".aig", ".aag", ".btor", ".btor2")


class Tool(BaseTool2):  # type: ignore[misc]
    """hone, a model checker whose verdicts come with checked evidence."""

    REQUIRED_PATHS = ["bin/hone", "lib*/hone"]

    def name(self) -> str:
        return "hone"

    def executable(self, tool_locator: Any) -> Any:
        return tool_locator.find_executable("hone", subdir="bin")

    def program_files(self, executable: str) -> Any:
        return self._program_files_from_executable(executable, self.REQUIRED_PATHS, parent_dir=True)

    def version(self, executable: str) -> Any:
        return self._version_from_tool(executable, line_prefix="hone ")

    def cmdline(self, executable: str, options: Sequence[str], task: Any, rlimits: Any) -> list[str]:
        words = [executable, "check", *task.input_files, "--output", "sv-comp"]
        if task.property_file and not task.input_files[0].lower().removesuffix(".gz").endswith(OWN_PROPERTY):
            words += ["--property", task.property_file]
        if isinstance(task.options, dict) and task.options.get("data_model"):
            words += ["--data-model", task.options["data_model"]]
        if rlimits.cpu_cores:
            words += ["--jobs", str(rlimits.cpu_cores)]
        if rlimits.memory:
            # hone gives up its largest worker at its own limit, and must get there first.
            words += ["--memory", str(max(1, int(0.9 * rlimits.memory) >> 20))]
        return [*words, *options]

    def determine_result(self, run: Any) -> Any:
        # Warnings share the log, and may come first.
        lines = [line.strip() for line in run.output]
        verdict = next((line for line in lines if line in VERDICTS), None)
        if verdict is None or run.exit_code.value not in (0, 1, 3):
            return result.RESULT_ERROR
        if verdict == "unknown":
            return next((LIMITS[line] for line in lines if line in LIMITS), result.RESULT_UNKNOWN)
        return VERDICTS[verdict]

    def get_value_from_output(self, output: Any, identifier: str) -> str | None:
        """The value of a row of `--stats`."""
        rows = (line.split() for line in output)
        return next((row[1] for row in rows if len(row) > 1 and row[0] == identifier), None)
