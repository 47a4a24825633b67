"""ReFrame checks of an installed xbench. docs/installing.md shows how to run them."""

import json
import shlex
from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import performance_function, run_before, sanity_function, variable


@rfm.simple_test
class XbenchCheck(rfm.RunOnlyRegressionTest):
    """Runs a deck. Each case's GB/s and each rating is a performance variable."""

    deck = variable(str, value="quick")
    backend = variable(str, value="auto")
    # The absolute path of a limits file, which every device must pass. docs/acceptance.md describes it.
    limits = variable(str, value="")
    # Any case that is not cache-resident must reach this share of the same run's triad.
    least_share = variable(float, value=0.0)

    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "xbench"
    time_limit = "30m"
    keep_files = ["result.json"]

    @run_before("run")
    def set_command(self) -> None:
        self.executable_opts = ["run", self.deck, "--backend", self.backend, "--out", "result.json"]
        self.postrun_cmds = [f"{self.executable} verify result.json"]
        if self.limits:
            self.postrun_cmds += [f"{self.executable} check result.json --require {shlex.quote(self.limits)}"]

    @sanity_function
    def is_valid_and_accepted(self) -> Any:
        verdicts = ["VALID", "VERIFIED", "PASS"] if self.limits else ["VALID", "VERIFIED"]
        misses = sn.extractall(r"^FAIL .*", self.stdout)
        return sn.all(
            [sn.assert_eq(misses[:3], [], "xbench check fails: {0}")]
            + [sn.assert_found(rf"^{verdict}: ", self.stdout) for verdict in verdicts]
        )

    def add_variable(self, name: str, value: float, unit: str) -> None:
        self.perf_variables[name] = sn.make_performance_function(sn.defer(value), unit)

    @run_before("performance")
    def read_result(self) -> None:
        if self.is_dry_run():
            return
        result = json.loads(Path(self.stagedir, "result.json").read_text(encoding="utf-8"))
        for rating in result["ratings"]:
            self.add_variable(f"rating_{rating['backend']}", rating["gbytes_per_second"], "GB/s")
        shares = []
        for number, case in enumerate(result["cases"]):
            if case["gbytes_per_second"]:
                name = f"{number}_{case['benchmark'].replace('.', '_')}_{case['backend']}"
                self.add_variable(name, case["gbytes_per_second"], "GB/s")
            if case["fraction_of_triad"] and "cache-resident" not in case["flags"]:
                shares.append(case["fraction_of_triad"])
        if shares:
            self.add_variable("least_share", min(shares), "of triad")
        if shares and self.least_share:
            self.reference[f"{self.current_partition.fullname}:least_share"] = (self.least_share, 0, None, "of triad")


@rfm.simple_test
class XhpcgCheck(rfm.RunOnlyRegressionTest):
    """Reads xhpcg's file as checks of HPCG itself do."""

    size = variable(int, value=104)
    seconds = variable(int, value=10)
    backend = variable(str, value="auto")

    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "xhpcg"
    time_limit = "30m"

    @run_before("run")
    def set_command(self) -> None:
        self.executable_opts = [f"--n{axis}={self.size}" for axis in "xyz"]
        self.executable_opts += [f"--rt={self.seconds}", "--backend", self.backend]

    def summary(self) -> Any:
        return sn.getitem(sn.glob("HPCG-Benchmark_3.1_*.txt"), 0)

    @sanity_function
    def passes_all_tests(self) -> Any:
        ranks = sn.extractsingle(r"Distributed Processes=(\d+)", self.summary(), 1, int)
        return sn.all(
            [
                sn.assert_eq(sn.count(sn.findall(r"PASSED", self.summary())), 4),
                sn.assert_eq(ranks, self.num_tasks),
            ]
        )

    @performance_function("GFLOP/s")
    def gflops(self) -> Any:
        return sn.extractsingle(r"HPCG result is VALID with a GFLOP/s rating of=(\S+)", self.summary(), 1, float)
