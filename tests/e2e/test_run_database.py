"""What a run leaves behind when it is cut short, or its files can take no more."""

import os
import resource
import signal
import subprocess

from harness import BERTH
from serving import PATIENCE, ServerTest, held, job, pool, treadmill


class RunFiles(ServerTest):
    def files(self):
        return sorted(name for name in os.listdir(self.dir) if name != "input.json")

    def start(self, objects, **options):
        process = subprocess.Popen([BERTH, "run", "-o", "json", "--db", self.database,
                                    self.write(objects)], stdout=subprocess.PIPE, **options)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_an_interrupted_run_leaves_nothing(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            process = self.start([pool(1), treadmill()],
                                 preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL)
                                                     for each in (signal.SIGINT, signal.SIGHUP)])
            self.eventually(lambda: any(path.stat().st_size for path in self.dir.glob(".berth-*")))
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE), -number)
            hidden = [".berth-"] if number == signal.SIGKILL else []
            self.assertEqual([name[:7] for name in self.files()], hidden)

    def test_a_reader_that_leaves_finds_one_whole_file(self):
        process = self.start([pool(100), held("j", copies=3000)])
        process.stdout.read(1)
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)
        self.assertEqual(self.files(), ["state.db"])
        self.assertEqual(self.database.stat().st_mode & 0o077, 0)
        self.assertEqual(len(self.serve().get("/v1/bindings")["items"]), 3000)

    def test_the_estimator_is_chosen_once(self):
        live = {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": {
            "name": "east", "uid": "0d0c", "annotations": {"berth.sim/delete-at": "1m"}}}
        self.start([live]).communicate(timeout=PATIENCE)
        state = self.serve().get("/v1/state")
        self.assertEqual((state["clusters"], state["settings"]["estimator"]), ([], "General"))

    def test_a_full_file_ends_the_run(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200 << 10,) * 2)

        path = self.write([pool(1), treadmill()])
        for flags in (["--events", "out"], ["--db", "out"], ["--events", "out", "--db", "other"]):
            done = self.berth("run", *flags, "--junit", "tests.xml", path, status=3,
                              preexec_fn=limit_files)
            self.assertRegex(done.stderr, "^berth: (cannot write )?out: ")
            self.assertEqual(self.files(), ["tests.xml"])

    def test_a_run_that_fails_at_its_end_can_be_repeated(self):
        self.berth("run", "--db", "out", "--report", "/dev/full", self.write([pool(1)]), status=3)
        self.assertEqual(self.files(), [])

    def test_a_link_that_leads_nowhere_is_left(self):
        self.database.symlink_to("absent/a.db")
        self.berth("run", "--db", self.database, self.write([pool(1)]), status=3)
        self.assertTrue(self.database.is_symlink())

    def test_the_log_of_a_deleted_database_is_not_taken_over(self):
        self.serve([pool(1), job("old")]).kill()
        self.database.unlink()
        self.berth("run", "--db", self.database, self.write([pool(2), job("new")]))
        self.assertEqual([item["name"] for item in self.serve().get("/v1/bindings")["items"]],
                         ["default/new-job"])

    def test_a_name_that_is_taken_meanwhile(self):
        process = subprocess.Popen([BERTH, "run", "--db", self.database, "-"], text=True,
                                   stdin=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.kill)
        self.eventually(self.files)
        server = self.serve([pool(1), job("served")])
        _, said = process.communicate((self.dir / "input.json").read_text(), PATIENCE)
        self.assertIn("in use", said)
        server.stop()
        self.serve().get("/v1/bindings/default/served-job")
