"""The tracer at its edges: start-up, accuracy, memory, many threads, many calls, and one core."""

import json
import os
import re
import statistics

from harness import Bench, Command, Figure, Sample, at_most, need_tool, number, ratio, wall_s
from suites.tracer import MODES, race
from workloads import WORKLOADS

# "Flat" allows the cost of a call to be this multiple of its cost in the first row that has one.
FLAT = 1.5


def start_up(bench: Bench) -> None:
    contenders: dict[str, Command] = {"untraced": ["true"], "ours": [bench.systrace, "true"]}
    if bench.strace:
        contenders["reference"] = [bench.strace, "-f", "true"]
    samples = bench.interleave(contenders, rounds=bench.rounds * 20)
    times = [f"{wall_s(runs) * 1000:.2f} ms" for runs in samples.values()]
    against = [at_most(ratio(samples["ours"], samples["reference"]), 1.5)] if bench.strace else "--"
    columns = ["`true`", "`systrace true`", "`strace -f true`", "Ours against strace"]
    bench.table("Start-up", columns).add(*times, *against)


def accuracy(bench: Bench) -> None:
    program = bench.program("self_timed.c")
    batches = bench.scaled(1000)
    own_ns, our_ns = [], []
    for _ in range(bench.rounds):
        printed = bench.run([program, batches], keep_stdout=True).stdout
        own_ns.append(statistics.median(map(float, printed.split())))
        bench.run([bench.systrace, "-c", "--json", "-o", "report.json", program, batches])
        rows = json.loads((bench.scratch / "report.json").read_bytes())["rows"]
        our_ns.append(next(float(row["median_ns"]) for row in rows if row["name"] == "getppid"))
    theirs = "-"
    if bench.strace:
        bench.run([bench.strace, "--syscall-times=ns", "-o", "trace", program, batches // 20])
        log = (bench.scratch / "trace").read_text(encoding="utf-8")
        seconds = statistics.median(map(float, re.findall(r"getppid.*<([\d.]+)>", log)))
        theirs = f"{number(seconds * 1e9)} ns"
    error = Figure.of(abs(ours - own) for ours, own in zip(our_ns, own_ns))
    columns = ["By the program, untraced", "By systrace", "Difference", "By strace"]
    bench.table("Accuracy", columns, "The median duration of `getppid`.").add(
        Figure.of(own_ns).text(" ns"), Figure.of(our_ns).text(" ns"), at_most(error, 100, " ns"),
        theirs)


def memory(bench: Bench) -> None:
    calls = bench.scaled(10_000_000)
    outputs = (["-c", "-o"], ["--record"], ["-tttT", "-o"])
    peaks = [WORKLOADS["dd"].run(bench, [bench.systrace, *flags, "trace"], calls // 2).peak_mb
             for flags in outputs]
    (bench.scratch / "trace").unlink()
    bench.table("The tracer's peak memory", ["Calls", *(f"`{mode}`" for mode in MODES)]).add(
        f"{calls:,}", *(at_most(peak, 64, " MB") for peak in peaks))


def count_loop(bench: Bench, threads: int, calls: int, rounds: int) -> list[tuple[Sample, Sample]]:
    """Pairs of an untraced run and one under -c."""
    loop = [bench.program("call_loop.c"), threads, calls]
    samples = bench.interleave({"untraced": loop, "-c": [bench.systrace, "-c", *loop]}, rounds)
    return list(zip(samples["untraced"], samples["-c"]))


def flatness(bench: Bench, title: str, cases: list[tuple[int, int]]) -> None:
    table = bench.table(
        title, ["Threads", "Calls", "Time added", "CPU time to set up", "CPU time added to a call",
                "Peak memory"],
        "`-c` on a loop of `getppid`. Setting up is all that is added to a run whose threads make one"
        " call each, and the time for a call leaves it out.")
    first_ns: float | None = None
    for threads, calls in cases:
        set_up_ms = Figure.of((traced.cpu_s - bare.cpu_s) * 1000
                              for bare, traced in count_loop(bench, threads, threads, bench.rounds))
        pairs = count_loop(bench, threads, calls, bench.rounds if calls < 10_000_000 else min(3, bench.rounds))
        added_ms = Figure.of((traced.wall_s - bare.wall_s) * 1000 for bare, traced in pairs)
        each = Figure.of(((traced.cpu_s - bare.cpu_s) * 1e9 - set_up_ms.value * 1e6) / calls
                         for bare, traced in pairs)
        cell: object = "-"
        if calls > 1:
            cell = each.text(" ns") if first_ns is None else at_most(each, first_ns * FLAT, " ns")
            first_ns = first_ns or each.value
        table.add(f"{threads:,}", f"{calls:,}", added_ms.text(" ms"), set_up_ms.text(" ms"), cell,
                  f"{number(max(traced.peak_mb for _, traced in pairs))} MB")


def many_threads(bench: Bench) -> None:
    calls = bench.scaled(4_000_000)
    flatness(bench, "From 1 to 1,000 threads", [(count, calls) for count in (1, 10, 100, 1000)])


def many_calls(bench: Bench) -> None:
    counts = [bench.scaled(bench.scaled(count)) for count in (1, 10**6, 10**7, 10**8)]
    flatness(bench, "From one call to a hundred million", [(1, count) for count in counts])


def one_core(bench: Bench) -> None:
    table = bench.table("On one core", ["Workload", *(f"`{mode}`" for mode in MODES)],
                        "Multiples of the untraced time, with the tracer on the program's core.")
    pinned = [need_tool("taskset"), "-c", min(os.sched_getaffinity(0))]
    prefixes: dict[str, Command] = {
        "untraced": pinned,
        "-c": [*pinned, bench.systrace, "-c", "-o", "trace"],
        "--record": [*pinned, bench.systrace, "--record", "trace"],
        "-tttT -o": [*pinned, bench.systrace, "-tttT", "-o", "trace"],
    }
    for workload in (WORKLOADS[name] for name in ("dd", "find", "shell")):
        samples = race(bench, workload, workload.calibrate(bench), prefixes)
        table.add(workload.title, *(ratio(samples[mode], samples["untraced"]) for mode in MODES))


def run(bench: Bench) -> None:
    for measure in (start_up, accuracy, memory, many_threads, many_calls, one_core):
        with bench.row(measure.__name__.replace("_", "-")) as wanted:
            if wanted:
                measure(bench)
