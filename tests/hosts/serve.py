"""serve.py FOLDER COMMAND...: runs the command while FOLDER is served on the loopback, at the URL that {} stands for."""

import functools
import http.server
import subprocess
import sys
import threading


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=sys.argv[1])) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    sys.exit(subprocess.call([word.replace("{}", url) for word in sys.argv[2:]]))
