"""TLS: what the server offers, and what it and berth's own client accept of certificates."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import unittest
from urllib.parse import urlsplit

from kube import KubeTest, needs_kubectl
from serving import CONTEST, PATIENCE

NEW = "openssl req -x509 -newkey {} -nodes -days 1 -keyout {name}.key -out {name}.pem -subj /CN={}"


@unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
class Certificates(KubeTest):
    def certify(self, name, hosts=None, issuer=None, key="ec -pkeyopt ec_paramgen_curve:P-256"):
        words = NEW.format(key, name, name=name).split()
        if hosts:
            words += ["-addext", f"subjectAltName={hosts}"]
        if issuer:
            words += ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key",
                      "-addext", "basicConstraints=CA:FALSE"]
        subprocess.run(words, cwd=self.dir, check=True, capture_output=True)

    def serve_as(self, name, *flags, **options):
        return self.serve(CONTEST, "--tls-cert", f"{name}.pem", "--tls-key", f"{name}.key", *flags,
                          **options)

    def cluster(self):
        return json.loads((self.dir / "kubeconfig").read_text())["clusters"][0]["cluster"]

    def assert_kubeconfig_works(self):
        """For a client that has only the kubeconfig, and takes nothing but a root."""
        cluster = self.cluster()
        context = ssl.create_default_context(cafile=cluster["certificate-authority"])
        context.verify_flags &= ~ssl.VERIFY_X509_PARTIAL_CHAIN & ~ssl.VERIFY_X509_STRICT
        url = urlsplit(cluster["server"])
        with socket.create_connection((url.hostname, url.port), PATIENCE) as raw:
            name = cluster.get("tls-server-name", url.hostname)
            context.wrap_socket(raw, server_hostname=name).close()

    def test_the_kubeconfig_names_the_server_as_its_certificate_does(self):
        for listen, hosts, wanted in (("localhost", "DNS:localhost", "localhost"),
                                      ("localhost", "IP:127.0.0.1", "127.0.0.1"),
                                      ("127.0.0.1", "DNS:localhost", "localhost"),
                                      ("127.0.0.1", "DNS:*.berth.example", "127.0.0.1")):
            self.certify("own", hosts)
            server = self.serve_as("own", host=listen)
            self.assertEqual(server.url, f"https://{wanted}:{server.port}")
            self.assert_kubeconfig_works()
            server.stop()

    def test_the_kubeconfig_names_the_root(self):
        self.certify("root")
        self.certify("leaf", "DNS:localhost", issuer="root")
        self.write("".join((self.dir / name).read_text() for name in ("leaf.pem", "root.pem")),
                   "chain.pem")
        shutil.copy(self.dir / "leaf.key", self.dir / "chain.key")
        for name, flags, more in (("leaf", ["--tls-ca", "root.pem"], {}), ("chain", [], {}),
                                  ("leaf", [], {"SSL_CERT_FILE": "root.pem"})):
            server = self.serve_as(name, *flags, env={**os.environ, **more})
            self.assert_kubeconfig_works()
            server.stop()
        self.assertNotIn("--tls-ca", self.log())
        self.certify("other")
        done = self.berth("serve", "--listen", "127.0.0.1:0", "--tls-cert", "leaf.pem", "--tls-key",
                          "leaf.key", "--tls-ca", "other.pem", status=2)
        self.assertIn("other.pem does not hold the root", done.stderr)

    @needs_kubectl
    def test_a_leaf_whose_root_is_not_known(self):
        self.certify("root")
        self.certify("leaf", "DNS:localhost", issuer="root")
        server = self.serve_as("leaf", host="localhost")
        self.assertIn("--tls-ca", self.log())
        self.assertEqual(self.kubectl("get nodes -o name"), "node/main-0\n")
        for trusted in (self.cluster()["certificate-authority"], "root.pem"):
            self.berth("queue", "--server", server.url, "--ca-file", trusted)

    def test_a_common_name_is_no_host(self):
        self.certify("localhost")
        url = f"https://localhost:{self.serve_as('localhost').port}"
        done = self.berth("queue", "--server", url, "--ca-file", "localhost.pem", status=3)
        self.assertIn("mismatch", done.stderr)
        self.assertIn("no subjectAltName", self.log())

    def test_only_forward_secret_ciphers_and_a_clean_end(self):
        def ask(ciphers, request):
            context = ssl.create_default_context(cafile=self.dir / "own.pem")
            context.maximum_version = ssl.TLSVersion.TLSv1_2
            context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
            context.set_ciphers(ciphers)
            raw = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
            with context.wrap_socket(raw, server_hostname="localhost",
                                     suppress_ragged_eofs=False) as secure:
                secure.sendall(request)
                return b"".join(iter(secure.recv, b""))

        self.certify("own", "DNS:localhost", key="rsa:2048")
        server = self.serve_as("own")
        for ciphers in ("AES128-SHA", "AES128-GCM-SHA256", "ECDHE-RSA-AES128-SHA"):
            with self.assertRaisesRegex(ssl.SSLError, "HANDSHAKE_FAILURE"):
                ask(ciphers, b"")
        for request, status in ((b"GET /healthz HTTP/1.0\r\n\r\n", b" 200 "), (b"?\r\n", b" 400 ")):
            self.assertIn(status, ask("ECDHE-RSA-AES128-GCM-SHA256", request))
