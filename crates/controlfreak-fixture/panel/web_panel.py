"""A page in a browser. The arguments are its file, then a command with `{}` for its address.

This serves the page on the loopback interface, and passes lines between it and the standard streams.
"""

import queue
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

scenes: queue.Queue[str] = queue.Queue()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path == "/scene":
            self.answer("application/json", scenes.get().encode())
        else:
            self.answer("text/html", Path(sys.argv[1]).read_bytes())

    def do_POST(self) -> None:
        sys.stdout.buffer.write(self.rfile.read(int(self.headers["Content-Length"])) + b"\n")
        sys.stdout.buffer.flush()
        self.answer("text/plain", b"")

    def answer(self, media_type: str, body: bytes) -> None:
        self.send_response_only(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"http://127.0.0.1:{server.server_port}/"
command = [argument.replace("{}", address) for argument in sys.argv[2:]]
quiet = subprocess.DEVNULL
browser = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
for line in sys.stdin:
    scenes.put(line)
browser.terminate()
