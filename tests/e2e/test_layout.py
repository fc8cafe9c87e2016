"""The source keeps the shape that docs/architecture.md gives it."""

import re
import unittest
from collections import defaultdict
from functools import cache

from harness import SOURCE

FOLDERS = """
    util document/text document model
    manifest/lint manifest/fields manifest/kubernetes manifest/karmada manifest/kueue
    manifest/operators manifest/scheduler manifest/scenario manifest
    scheduler scheduler/cluster scheduler/node plugins/cluster plugins/node plugins
    queue queue/quota
    state templates member workloads propagation admission intake controllers explain engine
    snapshot store report server/http server server/kube cli cli/bench cli/compare
""".split()

# Each record: the member that it is kept in, and the files that may assign to its fields.
WRITERS = {
    "BindingSpec": ("spec", "intake/"),
    "Life": ("life", "admission/lifecycle.c"),
    "Admission": ("admission", "admission/"),
    "SetAdmission": ("admission", "admission/grant.c"),
    "Schedule": ("schedule", "propagation/"),
    "WorkTarget": ("target", "propagation/schedule.c"),
    "WorkHealth": ("health", "propagation/application_failover.c"),
    "WorkSpec": ("spec", "propagation/dispatch.c"),
    "WorkSetSpec": ("spec", "propagation/dispatch.c"),
    "WorkStatus": ("status", "workloads/"),
    "WorkSetStatus": ("status", "workloads/"),
    "WorkloadProgress": ("progress", "workloads/"),
    "PodCounts": ("counts", "member/"),
    "BindingCounts": ("counts", "member/"),
    "BindingStatus": ("status", "state/"),
    "SetShapes": ("shapes", "templates/"),
}
ENGINE = FOLDERS[FOLDERS.index("state") : FOLDERS.index("snapshot")]
RESTORERS = ("snapshot/", "state/bindings.c")  # they make the records, and decide nothing

ASSIGNS = r"\s*(?:[-+*|&]?=(?!=)|\+\+|--)"


@cache
def sources():
    """Each file's path below src/, and its code without comments and strings."""
    prose = re.compile(r'/\*.*?\*/|(#include "[^"]*")|"(?:\\.|[^"\\\n])*"', re.S)
    return [
        (path.relative_to(SOURCE / "src").as_posix(), prose.sub(r"\1", path.read_text()))
        for path in sorted(SOURCE.glob("src/**/*.[ch]"))
    ]


def folder_of(path):
    return path.rpartition("/")[0]


def includes(code):
    return re.findall(r'^#include "([^"]+/[^"]+)"', code, re.M)


@cache
def fields_of(record):
    headers = "".join(code for path, code in sources() if re.match(r"state/\w+\.h", path))
    body = re.search(rf"typedef struct \{{([^{{}}]*)\}} {record};", headers)[1]
    return re.findall(r"(\w+)\s*[,;]", body)


def writes_to(record, member, code):
    """Assignments to the record or a field of it, and pointers through which one could be made."""
    field = rf"{member}\.(?:{'|'.join(fields_of(record))})\b[\w.]*"
    owner = r"(?:->|[\w\])]\.)"
    changer = r"(?:g_clear_pointer|g_steal_pointer)\(&|PHASE_MOVE\(\w+, |\+\+|--"
    return re.findall(
        rf"{owner}{field}{ASSIGNS}|(?:{changer})[\w>\[\]-]*{owner}{field}"
        rf"|(?<!const )\b{record} \*\w+ = &",
        code,
    )


class Layout(unittest.TestCase):
    def test_every_folder_has_its_place(self):
        self.assertEqual({folder_of(path) for path, _ in sources()}, set(FOLDERS))

    def test_a_folder_includes_only_those_before_it(self):
        wrong = [
            f"{path} includes {included}"
            for path, code in sources()
            for included in includes(code)
            if FOLDERS.index(folder_of(included)) > FOLDERS.index(folder_of(path))
        ]
        self.assertEqual(wrong, [])

    def test_the_engines_state_is_hidden_from_its_users(self):
        direct = {path: includes(code) for path, code in sources()}

        @cache
        def sees_state(path):
            return path == "state/state.h" or any(map(sees_state, direct[path]))

        users = FOLDERS[FOLDERS.index("store") :]
        self.assertEqual([p for p in direct if folder_of(p) in users and sees_state(p)], [])

    def test_only_its_writer_assigns_to_a_record(self):
        for record, (member, writer) in WRITERS.items():
            with self.subTest(record):
                writers = {
                    path
                    for path, code in sources()
                    if member in code and folder_of(path) in ENGINE + ["report", "server/kube"]
                    if writes_to(record, member, code) and not path.startswith(RESTORERS)
                }
                self.assertTrue(writers, "the test no longer sees its own writer")
                self.assertEqual({path for path in writers if not path.startswith(writer)}, set())

    def test_only_a_member_assigns_to_its_pods_and_nodes(self):
        pattern = rf"\b(?:pod|room|node)->[\w.]+{ASSIGNS}"
        writers = {
            folder_of(path)
            for path, code in sources()
            if folder_of(path) in ENGINE and re.search(pattern, code)
        }
        self.assertEqual(writers, {"member"})

    def test_no_two_headers_define_one_type(self):
        places = defaultdict(list)
        for path, code in sources():
            if path.endswith(".h"):
                names = r"^\} (\w+);|^struct (\w+) \{|^typedef (?:LIST\(|enum \{).* (\w+);"
                for name in {"".join(groups) for groups in re.findall(names, code, re.M)}:
                    places[name].append(path)
        self.assertEqual({name: paths for name, paths in places.items() if len(paths) > 1}, {})

    def test_no_code_compares_kinds_by_their_order(self):
        pattern = r"\s[<>]=? KIND_(?!COUNT)\w+|\bKIND_\w+ [<>+-]=? "
        self.assertEqual([path for path, code in sources() if re.search(pattern, code)], [])
