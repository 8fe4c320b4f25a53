"""Runs a command under strace and under systrace, and compares their text line by line."""

import difflib
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import harness
from torture.process import systrace_command

SPLIT_CALL = re.compile(r" <unfinished \.\.\.>\n<\.\.\. \w+ resumed>")
# What differs between any two runs.
MASKS = [
    (r"\) += ", ") = "),
    (r"\b0x[0-9a-f]{7,16}\b", "ADDRESS"),
    (r"\b(pipe|socket|(?:TCP|UDP)(?:v6)?|UNIX(?:-STREAM)?|NETLINK):\[\d+(->\d+)?(?=[],])", r"\1:[INODE"),
    (r"\b(tv_[nu]?sec|st[x]?_ino|d_ino|d_off|si_[us]time|uptime|\w+ram|procs|f_[bf]\w+)=\d+", r"\1=N"),
    (r"\b(st_[amc]time\w*|loads)=(\d+|\[.*?\])", r"\1=N"),
    (r" /\* \d{4}-\d\d-\d\dT.*? \*/", ""),
    (r" /\* \d+\.\d+ s \*/", ""),
    (r"(?<=[( ])0x[0-9a-f]{3}000(?=\)|$)", "ADDRESS"),
    (r"^getppid\(\) = \d+", "getppid() = ID"),
    (r'sin6?_port="\\x..\\x.."', "PORT"),
    (r"htons\(\d{5}\)", "htons(PORT)"),
    (r"(127\.0\.0\.1|::1\]):\d{5}", r"\1:PORT"),
    (r'^getrandom\(".*"(\.\.\.)?,', "getrandom(RANDOM,"),
    (r"/cc\w{6}\.", "/ccRANDOM."),
    (r"@\"systrace-test-\d{7}", "@\"systrace-test-ID"),
    (r"^(times|time|clock_gettime)\(.*", r"\1(TIME)"),
]


@dataclass
class Comparison:
    total: int
    same: int
    diff: str

    @property
    def share(self):
        return self.same / self.total


def _threads(folder):
    """Each thread's text by its id, in the order of the threads' making."""
    texts = {int(path.suffix[1:]): path.read_text(errors="surrogateescape")
             for path in folder.glob("log.*")}
    ids = sorted(texts)
    # Ids wrap around, and the first is then the one after the gap.
    half = int(Path("/proc/sys/kernel/pid_max").read_text()) // 2
    first = next((at for at in range(1, len(ids)) if ids[at] - ids[at - 1] > half), 0)
    return {tid: texts[tid] for tid in ids[first:] + ids[:first]}


def _masked(threads, ids):
    """`ids` are those of both runs, since one may also be a size that both have."""
    any_id = re.compile(rf"(?<![\w.])({'|'.join(map(str, ids))})(?!\w)")
    for text in threads.values():
        text = SPLIT_CALL.sub("", text)
        for pattern, replacement in MASKS:
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        yield any_id.sub("ID", text).splitlines()


def trace(tracer, flags, command, scratch):
    """Runs in the same empty folder each time, as its path is in the text."""
    for name in "work", "logs":
        shutil.rmtree(scratch / name, ignore_errors=True)
        (scratch / name).mkdir()
    environment = {"PATH": os.environ["PATH"], "HOME": str(scratch / "work"), "LC_ALL": "C.UTF-8"}
    done = harness.run(
        [*tracer, "-ff", "-o", scratch / "logs" / "log", *flags, *command],
        cwd=scratch / "work",
        env=environment,
    )
    return done, _threads(scratch / "logs")


def compare(expected, actual):
    """A line that only one side has counts against it, whichever side that is."""
    total = same = 0
    diff = []
    missing = [[]] * abs(len(expected) - len(actual))
    for wanted, found in zip(expected + missing, actual + missing):
        total += max(len(wanted), len(found))
        pairs = [pair for pair in zip(wanted, found) if pair[0] != pair[1]]
        if len(wanted) == len(found) and all(left[:4] == right[:4] for left, right in pairs):
            same += len(wanted) - len(pairs)
            diff += [f"-{left}\n+{right}" for left, right in pairs]
        else:
            matcher = difflib.SequenceMatcher(None, wanted, found, autojunk=False)
            same += sum(block.size for block in matcher.get_matching_blocks())
            diff += difflib.unified_diff(wanted, found, n=0, lineterm="")
    return Comparison(total, same, "\n".join(diff))


def against_strace(strace, command, flags, scratch):
    """Yields each engine and its comparison."""
    reference, expected = trace([strace], flags, command, scratch)
    for engine in harness.ENGINES:
        tracer = [*systrace_command(), "--engine", engine]
        done, actual = trace(tracer, flags, command, scratch)
        if done.returncode != reference.returncode:
            raise AssertionError(f"{engine}: status {done.returncode}\n{done.stderr}")
        ids = [*expected, *actual]
        yield engine, compare(list(_masked(expected, ids)), list(_masked(actual, ids)))
