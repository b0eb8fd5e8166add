"""Runs `riskctl serve` as a process of its own, and talks to it through its links."""

import json
import subprocess
import time
from contextlib import contextmanager

import httpx

from support import COMMAND


class Link:
    def __init__(self, url, client):
        self.url = url
        self.client = client

    @property
    def key(self):
        return self.url.split("/")[-2]

    @property
    def state(self):
        return self.get("state").raise_for_status().json()

    def get(self, route="", headers=None, **query):
        return self.client.get(self.url + route, params=query, headers=headers)

    def post(self, route, headers=None, **body):
        """It adds the present revision, unless one is given."""
        if "revision" not in body:
            body["revision"] = self.state["revision"]
        return self.client.post(self.url + route, json=body, headers=headers)

    def move(self, line, **more):
        return self.post("move", line=line, **more)

    def send(self, lines):
        """Lines that must all be taken."""
        for line in filter(None, map(str.strip, lines.splitlines())):
            response = self.move(line)
            assert response.status_code == 200, f"{line}: {response.text}"

    def wait_until(self, condition, seconds=60):
        with self.events() as states:
            deadline = time.monotonic() + seconds
            while not condition(state := next(states)):
                assert time.monotonic() < deadline
            return state

    @contextmanager
    def events(self, **query):
        """Gives the states as they come."""
        with self.client.stream("GET", self.url + "events", params=query) as response:
            response.raise_for_status()
            yield (json.loads(line[6:]) for line in response.iter_lines() if line.startswith('data: {"'))


class Served:
    def __init__(self, *flags, port=0):
        command = [*COMMAND, "serve", "--json", "--port", str(port), *map(str, flags)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.client = httpx.Client(timeout=60, trust_env=False)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.printed = json.loads(line)
        self.host, self.watch = self.link(self.printed["host"]), self.link(self.printed["watch"])
        self.port = httpx.URL(self.host.url).port
        self.output = ""

    def link(self, url):
        return Link(url, self.client)

    def __getitem__(self, player):
        if player in self.printed["seats"]:
            return self.link(self.printed["seats"][player])
        links = self.host.get("links").json()["links"]
        return self.link(next(each["url"] for each in links if each["player"] == player))

    def stop(self, kill=False):
        if self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
            self.output = "".join(self.process.communicate(timeout=60))
            self.client.close()
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.output, self.output
