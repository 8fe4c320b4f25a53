"""What an output costs a live trace, as a multiple of what the text log costs."""

from collections.abc import Collection, Iterable
from functools import partial

from harness import Bench, Command, Sample, at_most, ratio
from workloads import WORKLOADS


def trace(bench: Bench, name: str, size: int, flags: Command, path: str) -> Sample:
    sample = WORKLOADS[name].run(bench, [bench.systrace, *flags, path], size)
    # Otherwise the next run would pay for truncating it, or for its write-back.
    (bench.scratch / path).unlink()
    return sample


def compare_with_text(bench: Bench, title: str, flag: str, paths: Collection[str],
                      names: Iterable[str]) -> None:
    table = bench.table(title, ["Workload", *(f"`{path}`" for path in paths), "The text again"],
                        f"The time with `{flag}`, as a multiple of the time with `-tttT -o`. "
                        "The last column is the noise.")
    flags = {"text": ["-tttT", "-o"], "again": ["-tttT", "-o"], **{path: [flag] for path in paths}}
    for name in names:
        with bench.row(f"live-{name}") as wanted:
            if wanted:
                size = WORKLOADS[name].calibrate(bench)
                samples = bench.interleave({path: partial(trace, bench, name, size, words, path)
                                            for path, words in flags.items()})
                table.add(WORKLOADS[name].title,
                          *(at_most(ratio(samples[path], samples["text"]), 1.0) for path in paths),
                          ratio(samples["again"], samples["text"]))
