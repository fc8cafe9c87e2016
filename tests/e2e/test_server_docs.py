"""The walk through in docs/http.md and the queries in docs/database.md do what the pages say."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import unittest

from harness import BERTH, SOURCE
from serving import CONTEST, TRAIN, ServerTest
from test_docs import blocks


def examples(page, language):
    return blocks((SOURCE / "docs" / page).read_text(), language)


class Manual(ServerTest):
    @unittest.skipUnless(shutil.which("curl"), "needs curl")
    def test_the_walk_through(self):
        start, walk = examples("http.md", "sh")[:2]
        self.assertIn(f"--clock manual {CONTEST.relative_to(SOURCE)}", start)
        server = self.serve(CONTEST)
        script = ('berth() { "$BERTH" "$@" -o json; }; curl() { command curl -sSf "$@"; echo; }\n'
                  + walk.replace("http://127.0.0.1:8642", server.url))
        done = subprocess.run(["bash", "-ec", script], cwd=self.dir, capture_output=True, text=True,
                              env={**os.environ, "BERTH": BERTH, "no_proxy": "*"})
        self.assertEqual(done.returncode, 0, done.stderr)
        held, released, asked, _, _, _, train, replay = (
            json.loads(line) for line in done.stdout.splitlines() if line)
        self.assertEqual(held["items"][0]["name"], "default/train-job")
        self.assertEqual((released["state"], released["victims"]),
                         ("Admitting", ["default/etl-job"]))
        self.assertEqual([e["check"] for e in asked["items"]], ["budget"])
        self.assertEqual((train["state"], train["startedAt"]), ("Running", 630))
        self.assertEqual(replay["bindings"], server.get("/v1/state")["bindings"])

    def test_each_example_has_a_database_of_its_own(self):
        pages = [SOURCE / "README.md", *(SOURCE / "docs").glob("*.md")]
        starts = [start for page in pages
                  for start in re.findall(r"berth serve (.*)examples/", page.read_text())]
        databases = {name for start in starts for name in re.findall(r"--db (\S+)", start)}
        self.assertGreater(len(starts), 1)
        self.assertEqual(len(databases), len(starts), starts)

    @unittest.skipUnless(shutil.which("sqlite3"), "needs the sqlite3 program")
    def test_a_backup_is_as_private_as_the_database(self):
        command, = examples("database.md", "sh")
        self.database = self.dir / "berth.db"
        server = self.serve(CONTEST)
        subprocess.run(["sh", "-ec", command], cwd=self.dir, check=True, umask=0o022)
        self.database = self.dir / "backup.db"
        self.assertEqual(self.database.stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.serve().get("/v1/state"), server.get("/v1/state"))

    def test_the_queries(self):
        waiting, preemptions = examples("database.md", "sql")
        server = self.serve(CONTEST)
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            self.assertEqual(database.execute(waiting).fetchall(),
                             [("default", "Suspended", 3, 3, 0)])
            server.ask("POST", TRAIN + "/release")
            server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready"})
            self.assertEqual(database.execute(preemptions).fetchall(),
                             [("default/train-job", "default/etl-job", 0)])
