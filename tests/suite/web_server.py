"""Serves the working folder on loopback, twice plainly and once with TLS, and prints the ports."""
import http.server
import ssl
import sys
import threading
import time


class Handler(http.server.SimpleHTTPRequestHandler):
    def answer(self, status: int, body: bytes = b"", **headers: object) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        if self.path.endswith("/echo"):
            self.answer(200, "".join(f"{self.headers[name]}\n" for name in ("Authorization", "X-Team")).encode())
        elif self.path.startswith("/to/"):
            self.answer(302, Location=f"http://127.0.0.1:{self.path[4:]}/echo")
        elif self.path == "/short":
            self.answer(200, b"a\n", **{"Content-Length": 100})
        elif self.path == "/silent":
            time.sleep(30)
        else:
            super().do_GET()

    def do_CONNECT(self) -> None:
        """As a proxy, it answers for any server."""
        self.send_response(200)
        self.end_headers()
        self.handle_one_request()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


servers = [http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(3)]
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("certificate.pem", "key.pem")
servers[2].socket = context.wrap_socket(servers[2].socket, server_side=True)
for server in servers:
    threading.Thread(target=server.serve_forever, daemon=True).start()
print(*(server.server_port for server in servers), flush=True)
sys.stdin.read()
