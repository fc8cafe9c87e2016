"""HTTP on the wire: where a request and its reply end, and how long a client may take."""

import select
import socket

from serving import CONTEST, PATIENCE, TRAIN, ServerTest

RELEASE = f"POST {TRAIN}/release HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
LAST = b"GET /readyz HTTP/1.1\r\nConnection: close\r\n\r\n"


class Wire(ServerTest):
    def connect(self, server):
        raw = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        self.addCleanup(raw.close)
        return raw

    def all_replies(self, server, request, hangs_up=False):
        raw = self.connect(server)
        raw.sendall(request)
        if hangs_up:
            raw.shutdown(socket.SHUT_WR)
        with raw.makefile("rb") as replies:
            return replies.read()

    def test_chunks_with_extensions_and_trailers(self):
        server = self.serve(CONTEST)
        head = b"POST /v1/commands HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
        body = b'5;a=b\r\n{"adv\r\nA;c\r\nance": 60}\r\n0;d\r\nSum: 1\r\n\r\n'
        self.assertEqual(self.all_replies(server, head + body + LAST).count(b" 200 OK"), 2)
        self.assertEqual(server.get("/v1/state")["time"], 60)
        self.assertRegex(self.all_replies(server, head + b"zz\r\n" + RELEASE),
                         rb"(?s)^HTTP/1.1 400 .*chunks.*\"code\":400}\n$")

    def test_a_body_is_never_a_second_request(self):
        server = self.serve(CONTEST)
        for method in (b"HEAD", b"GET", b"TRACE", b"OPTIONS"):
            for framing in (b"Content-Length: %d\r\n\r\n%s", b"Content-Length:\t%d\r\n\r\n%s",
                            b"Transfer-Encoding:\tchunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"):
                request = method + b" /healthz HTTP/1.1\r\n" + framing % (len(RELEASE), RELEASE)
                self.assertEqual(self.all_replies(server, request + LAST).count(b"HTTP/1.1 "), 2)
        self.assertEqual(server.get(TRAIN)["state"], "Suspended")

    def test_a_stream_over_http_1_0_ends_with_its_connection(self):
        head, _, body = self.all_replies(
            self.serve(CONTEST), b"GET /v1/events?limit=3 HTTP/1.0\r\nConnection: keep-alive\r\n"
            b"Accept: text/event-stream\r\n\r\n").partition(b"\r\n\r\n")
        self.assertNotRegex(head, rb"Content-Length|Transfer-Encoding|keep-alive")
        self.assertRegex(body, rb"^(id: \d\ndata: .*\n\n){3}$")

    def test_blanks_around_a_value_and_a_target_with_a_host(self):
        server = self.serve(CONTEST)
        for request in (b"GET /v1/state HTTP/1.0\r\nHost:\tlocalhost \t\r\n\r\n",
                        b"GET http://localhost/v1/state?summary HTTP/1.0\r\n\r\n"):
            self.assertRegex(self.all_replies(server, request), rb"^HTTP/1.0 200 ")

    def test_a_client_that_has_ended_its_side_is_answered(self):
        replies = self.all_replies(self.serve(CONTEST), RELEASE * 2, hangs_up=True)
        self.assertEqual(replies.count(b" 200 OK"), 2)

    def test_a_client_that_asks_before_it_sends(self):
        raw = self.connect(self.serve(CONTEST))
        raw.sendall(b"POST /v1/commands HTTP/1.1\r\nExpect: 100-continue\r\n"
                    b"Content-Length: 14\r\n\r\n")
        self.assertEqual(raw.recv(100), b"HTTP/1.1 100 Continue\r\n\r\n")
        raw.sendall(b'{"advance": 1}')
        self.assertIn(b" 200 ", raw.recv(100))

    def test_a_trickle_does_not_outlast_the_idle_timeout(self):
        server = self.serve(CONTEST, idle="300ms")
        for start, drop in ((b"", b"\r\n"), (b"GET /", b"a"), (b"GET / HTTP/1.1\r\n", b"A: b\r\n"),
                            (b"POST /v1/objects HTTP/1.1\r\nContent-Length: 9999\r\n\r\n", b" ")):
            raw = self.connect(server)
            with self.assertRaises(ConnectionError):
                raw.sendall(start)
                for _ in range(PATIENCE * 20):
                    raw.sendall(drop)
                    select.select([raw], [], [], 0.05)
