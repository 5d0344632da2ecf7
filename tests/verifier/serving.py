"""`facepad serve` in a process of its own, on a free port of the loopback interface."""

import base64
import contextlib
import http.client
import json
import os
import subprocess
import sys

API_KEY = "a-key-for-the-tests"


class Server:
    def __init__(self, url, log):
        self.url, self.log = url, log

    def connect(self):
        return contextlib.closing(http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=120))

    def request(self, method, path, body=None, key=API_KEY):
        """The status and the JSON. Bytes in a dict are sent as Base64."""
        if isinstance(body, dict):
            body = json.dumps(body, default=lambda content: base64.b64encode(content).decode())
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        with self.connect() as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    def post(self, path, **fields):
        status, answer = self.request("POST", path, fields)
        assert status == 200, answer
        return answer


@contextlib.contextmanager
def serving(folder, *options):
    command = [sys.executable, "-m", "facepad._cli", "serve", "--port", "0", *map(str, options)]
    environment, log = os.environ | {"FACEPAD_API_KEY": API_KEY}, folder / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            line = process.stdout.readline()
            assert line.startswith("Listening on "), log.read_text()
            yield Server(line.split()[-1], log)
        finally:
            process.terminate()
