"""A tarn service of the benchmark's own, on loopback."""

import contextlib
import http.client
import re
import subprocess
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 300


class BenchError(Exception):
    pass


def encode_form(parts: dict[str, bytes]) -> tuple[bytes, str]:
    """The body and its content type."""
    boundary = uuid.uuid4().hex
    chunks = []
    for name, content in parts.items():
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'
        chunks += [head.encode(), content, b"\r\n"]
    chunks.append(f"--{boundary}--\r\n".encode())
    return b"".join(chunks), f"multipart/form-data; boundary={boundary}"


@dataclass
class Service:
    port: int
    pid: int
    renderer: str = "an unnamed renderer"
    last_upload: dict[str, bytes] | None = None

    def connect(self) -> contextlib.closing[http.client.HTTPConnection]:
        return contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS))

    def is_ready(self) -> bool:
        with self.connect() as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200

    def render(self, parts: dict[str, bytes]) -> bytes:
        self.last_upload = parts
        body, content_type = encode_form(parts)
        with self.connect() as connection:
            headers = {"Content-Type": content_type, "Cache-Control": "no-cache"}
            connection.request("POST", "/v1/render", body, headers)
            response = connection.getresponse()
            answer = response.read()
        if response.status != 200:
            raise BenchError(f"tarn answered {response.status}: {answer.decode(errors='replace')}")
        self.renderer = response.getheader("Tarn-Renderer", self.renderer)
        return answer


def await_service(process: subprocess.Popen[bytes], log: Path) -> Service:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        address = re.search(rb"127\.0\.0\.1:([1-9]\d*)\D", log.read_bytes())
        with contextlib.suppress(ConnectionError):
            if address and (service := Service(int(address[1]), process.pid)).is_ready():
                return service
        time.sleep(0.05)
    raise BenchError(f"tarn serve did not get ready:\n{log.read_text(errors='replace')}")


@contextlib.contextmanager
def running_service(program: Path, device: str, log: Path) -> Iterator[Service]:
    command = [str(program), "serve", "--listen", "127.0.0.1:0", "--device", device]
    with log.open("wb") as stream, subprocess.Popen(command, stderr=stream) as process:
        try:
            yield await_service(process, log)
        finally:
            process.terminate()
