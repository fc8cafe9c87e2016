"""The source keeps the shape that docs/architecture.md gives it."""

import re
import unittest

from harness import SOURCE

ENGINE = "state templates member workloads propagation admission intake explain engine snapshot"
FOLDERS = (
    f"util document model manifest scheduler plugins queue {ENGINE} store report server cli"
).split()


class Layout(unittest.TestCase):
    def test_every_folder_has_its_place(self) -> None:
        found = {path.relative_to(SOURCE).parts[1] for path in SOURCE.glob("src/**/*.[ch]")}
        self.assertEqual(found - set(FOLDERS), set())

    def test_a_folder_includes_only_those_before_it(self) -> None:
        wrong = []
        for rank, folder in enumerate(FOLDERS):
            for path in SOURCE.glob(f"src/{folder}/**/*.[ch]"):
                for included in re.findall(r'^#include "([^"/]+)/', path.read_text(), re.M):
                    is_within_engine = {folder, included} <= set(ENGINE.split())
                    if included in ["..", *FOLDERS[rank + 1 :]] and not is_within_engine:
                        wrong.append(f"{path.relative_to(SOURCE)} includes from {included}/")
        self.assertEqual(wrong, [])
