"""Large files are read and exported on two threads. One core must give the very same."""

import gzip
import json
import os
import random
import re
import statistics
import subprocess
import unittest

import harness
from harness import SYSTRACE, systrace

RANDOM_IDS = re.compile(rb'"(traceI[dD]|spanI[dD]|parentSpanId)":"[0-9a-f]+"')


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def awkward_log(count):
    """Mostly plain lines, with each kind that needs its neighbours now and then."""
    chance = random.Random(5)
    lines, tids = ['100 1700000000.000000 execve("/bin/x", ["x"], 0x1 /* 1 var */) = 0 <0.000100>'], [100]
    for index in range(1, count):
        tid, other = chance.choice(tids), chance.choice(tids)
        time, took = f"{1700000000 + index / 1000:.6f}", f"<{chance.randrange(900) / 1e6:.6f}>"
        head, child = f"{tid}  {time}", 100 + index
        plain = f'{head} read(3, "{index}", 64) = {len(str(index))} {took}'
        odd = [
            f'{head} openat(AT_FDCWD, "/f{index}", O_RDONLY) = 3 {took}',
            f'{head} openat(AT_FDCWD, "/none", O_RDONLY) = -1 ENOENT (No such file) {took}',
            f"{head} close(3 <unfinished ...>\n{head} <... close resumed>) = 0 {took}",
            f"{plain}\n > /lib/libc.so.6(read+0x{index % 7}) [0x1{index % 7}]",
            f"{plain}\n | 00000  31 32  12 |",
            f'{head} write(1, "42 done\\n", 842 done\n) = 8 {took}',
            f'{head} write(1, "ok", 2ok) = 2 {took}',
            f"{head} --- SIGCHLD {{si_signo=SIGCHLD, si_code=CLD_EXITED, si_pid=1}} ---",
            f"{tid}<name{index % 3}> {time} [00007f4edf450bca] getpid() = {tid} {took}",
            f"{plain}\r", "", "f(x) = 1", "the program's own words",
        ]
        if index % 3000 == 0:
            lines += [f"{head} vfork( <unfinished ...>",
                      *[f"{other} {time} vfork( <unfinished ...>"] * (other != tid),
                      f"{child} {time} getuid() = 0 {took}", *[f"{child} {time} getgid() = 0"] * 900,
                      f"{head} <... vfork resumed>) = {child} {took}"]
            tids.append(child)
        elif index % 7001 == 0:
            lines.append(f'{head} write(4, "{"x" * 200000}", 200000) = 200000 {took}')
        elif index % 9001 == 0:
            lines.append(f"{head} \033[33mgetppid\033[0m() = 1 {took}")
        else:
            lines.append(chance.choice(odd) if chance.random() < 0.2 else plain)
    return "\n".join(lines).encode()


@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is only one core")
class SecondCore(harness.TestCase):
    def check_same(self, *arguments, status=0):
        one, two = (systrace(*arguments, text=False, preexec_fn=pin) for pin in (on_one_core, None))
        self.assertEqual((one.returncode, two.returncode), (status, status), two.stderr)
        self.assertEqual(one.stderr, two.stderr)
        self.assertTrue(RANDOM_IDS.sub(b"", one.stdout) == RANDOM_IDS.sub(b"", two.stdout), arguments)
        return two

    def check_every_export(self, *paths):
        for flags in ("text -tttT -i", "text -y -Y", "jsonl", "chrome", "chrome -y", "perfetto", "otlp",
                      "jaeger", "chrome -e read --min-duration 1us"):
            with self.subTest(flags):
                done = self.check_same("export", "--format", *flags.split(), *paths)
                self.assertGreater(len(done.stdout), 10000)

    def write(self, name, data):
        (self.scratch / name).write_bytes(data)
        return self.scratch / name

    def test_an_awkward_log(self):
        log = self.write("log", awkward_log(40000))
        self.check_every_export(log, log)
        self.check_same("report", "--by", "stack", "--format", "json", log)

    def test_a_recording(self):
        path = self.scratch / "run.systrace"
        systrace("--record", path, "sh", "-c",
                 "find /usr/include -size +1M; dd if=/dev/zero of=/dev/null bs=1 count=20000; kill $$")
        self.check_every_export(path)

    def test_zones(self):
        events = [{"ph": "X", "name": f"z{index % 9}", "cat": "c", "ts": index, "dur": 0.5, "pid": 1,
                   "tid": 1, "args": {"n": index}} if index % 5 else
                  {"ph": "C", "name": "level", "ts": index, "pid": 1, "args": {"value": index}}
                  for index in range(9000)]
        self.check_same("export", "--format", "jsonl", self.write("zones", json.dumps(events).encode()))

    def test_a_compressed_log_that_is_cut_or_damaged(self):
        packed = gzip.compress(awkward_log(90000), 1)
        cut = self.check_same("report", self.write("cut.gz", packed[:-5000]))
        self.assertIn(b"cut short", cut.stderr)
        damaged = self.write("damaged.gz", packed[:-8] + b"\0" * 8)
        self.assertIn(b"is damaged", self.check_same("report", damaged, status=2).stderr)

    def test_a_failed_write_ends_the_export(self):
        log = self.write("log", awkward_log(40000))
        done = self.check_same("export", "--format", "text", "-o", "/dev/full", log, status=2)
        self.assertIn(b"No space left", done.stderr)
        with subprocess.Popen([SYSTRACE, "export", "--format", "text", log], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, restore_signals=False) as export:
            export.stdout.read(1000000)
            export.stdout.close()
            self.assertEqual(export.wait(harness.TIMEOUT_S), 2)
            self.assertIn(b"Broken pipe", export.stderr.read())

    def test_quantiles_of_whole_microseconds_are_exact(self):
        chance = random.Random(6)
        durations = [int(chance.lognormvariate(5, 2)) for _ in range(60000)]
        log = self.write("log", "".join(f"7 getpid() = 7 <{us / 1e6:.6f}>\n" for us in durations).encode())
        row, = json.loads(self.check_same("report", "--format", "json", log).stdout)["rows"]
        ordered = sorted(us * 1000 for us in durations)
        self.assertEqual([row[key] for key in ("median_ns", "p90_ns", "p99_ns", "total_ns")],
                         [statistics.median(ordered), ordered[53999], ordered[59399], sum(ordered)])
        self.assertEqual(row["top10"]["median_ns"], statistics.median(ordered[-6000:]))


if __name__ == "__main__":
    harness.main()
