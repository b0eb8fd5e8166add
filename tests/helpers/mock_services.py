"""A push service or a chat on this computer, which keeps what it is sent."""

import json
import os
import ssl
from base64 import urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from queue import Queue
from threading import Event, Thread

import http_ece
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class MockService(ThreadingHTTPServer):
    """With a `certificate`, it speaks TLS. `received` gets each request's path, headers and body."""

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.received, self.status, self.may_answer = Queue(), 200, Event()
        self.may_answer.set()
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}/"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        Thread(target=self.serve_forever, args=[0.01]).start()

    def next(self):
        return self.received.get(timeout=60)

    def __exit__(self, *_):
        self.may_answer.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status = self.server.status
        self.server.received.put(
            (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.server.may_answer.wait(60)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


class Phone:
    """The keys that a browser makes for a subscription."""

    def __init__(self):
        self._private, self._secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        public = self._private.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.keys = {
            name: urlsafe_b64encode(key).decode().rstrip("=")
            for name, key in (("p256dh", public), ("auth", self._secret))
        }

    def read(self, body):
        return json.loads(http_ece.decrypt(body, private_key=self._private, auth_secret=self._secret))


def loopback_certificate(path):
    """Writes one that signs itself, with its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + certificate.public_bytes(pem))
    return path
