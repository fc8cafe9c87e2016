#!/usr/bin/env python3
"""Fails if a built-in case takes many more instructions than bench/instructions.json records.

Counts under callgrind do not depend on how busy the machine is. They do depend on the compiler and
the CPU's kind: the record is of Debian 12's gcc with the default flags, on x86-64 with AVX2.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import dump, run_command

RECORD = Path(__file__).with_name("instructions.json")
TOLERANCE = 1.10


def count_millions(berth: Path, case: str, percent: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = dump(berth, Path(folder), case, "--scale", str(percent))
        profile = path.with_suffix(".out")
        callgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        subprocess.check_output([*callgrind, *run_command(berth, path)])
        return round(int(re.findall(r"^totals: (\d+)", profile.read_text(), re.M)[0]) / 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berth", type=Path, help="the program")
    parser.add_argument("--record", action="store_true", help="take the counts as the new record")
    flags = parser.parse_args()
    berth, record = flags.berth.resolve(), json.loads(RECORD.read_text())

    slower = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = pool.map(lambda case: count_millions(berth, case, record[case]["scale"]), record)
        for (case, entry), count in zip(record.items(), counts):
            change = count / entry["millions"] - 1
            print(f"{case:16}{count:6,} million instructions {change:+7.1%}", flush=True)
            if count > entry["millions"] * TOLERANCE:
                slower.append(case)
            entry["millions"] = count
    if flags.record:
        lines = (f"  {json.dumps(case)}: {json.dumps(entry)}" for case, entry in record.items())
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    elif slower:
        print(f"Slower: {', '.join(slower)}. If that is meant, run this again with --record.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
