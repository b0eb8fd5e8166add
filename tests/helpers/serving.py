"""Runs `riskctl serve` as a process of its own, and talks to it through its links."""

import json
import subprocess
import time
from contextlib import contextmanager
from threading import Thread

import httpx

from riskctl.cli.web import links
from riskctl.cli.web.address import address_of, listen
from riskctl.cli.web.directory import Directory
from riskctl.cli.web.start import Server
from support import COMMAND, setup_of, write


def new_client():
    """It only ever speaks plain HTTP to this computer, so it loads no certificates and uses no proxy."""
    return httpx.Client(timeout=60, trust_env=False, verify=False)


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


def links_in(response, client):
    """Those of the campaign that a request has opened, by player, or else by role."""
    listed = response.raise_for_status().json()["links"]
    return {each["player"] or each["role"]: Link(each["url"], client) for each in listed}


class Served:
    def __init__(self, *flags, port=0):
        command = [*COMMAND, "serve", "--json", "--port", str(port), *map(str, flags)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.client = new_client()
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


class InProcess:
    """The same server in a thread of this process, where it starts many times faster."""

    def __init__(self, path, real_dice=False, bots=0, port=0, **flags):
        setup = setup_of(bots=bots, real_dice=real_dice, **flags)
        self.directory = Directory(setup_of())
        self.session = self.directory.session_of(path) if path else self.directory.owners
        if path:
            self.session.open(setup)
        listener = listen("127.0.0.1", port)
        self.address = address_of("127.0.0.1", listener.getsockname(), None)
        self.port = listener.getsockname()[1]
        self.server = Server(self.directory, self.address)
        self.thread = Thread(target=self.server.run, args=[[listener]])
        self.thread.start()
        self.client = new_client()

    def link(self, link):
        return Link(self.address.link(self.session.links.key(link)), self.client)

    @property
    def host(self):
        return self.link(links.HOST)

    @property
    def watch(self):
        return self.link(links.WATCH)

    @property
    def owner(self):
        return Link(self.address.link(self.directory.owners.links.key(links.HOST)), self.client)

    @property
    def game(self):
        return self.session.table.game

    def __getitem__(self, player):
        return self.link(links.Link("seat", player))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.server.should_exit = True
        self.thread.join()
        self.directory.stop()


def offered_move(link, moves, random, tried):
    """A line made only of what the page is offered. It prefers the verbs that were `tried` least."""
    moves = [move for move in moves if not move["gives_up"]]
    move = random.choices(moves, [1 / (1 + tried[each["verb"]]) for each in moves])[0]
    tried[move["verb"]] += 1
    field, words = move["field"], []
    while field:
        words.append(_word(field, random))
        field = None if field["is_last"] else link.get("field", verb=move["verb"], word=words).json()
    return f"{move['verb']} {', '.join(words)}".strip()


def _word(field, random):
    match field["type"]:
        case "number":
            return str(random.choice(field["only"] or [field["most"], field["most"], field["least"]]))
        case "text":
            return f'"Name {random.randrange(10**6)}"'
        case "list" if field["lists"]:
            return f"[{', '.join(random.choice(field['lists']))}]"
        case "list":
            size = random.choice([size for size in field["sizes"] if size <= len(field["choices"])])
            return f"[{', '.join(each['word'] for each in random.sample(field['choices'], size))}]"
        case _:
            return random.choice(field["choices"])["word"]


def community_map(folder):
    """Twelve lands in a ring, in the format of the game Conquest."""
    lands = [
        f"Land {n},{n % 4 * 90},{n // 4 * 90},Shore {n // 4},Land {(n - 1) % 12},Land {(n + 1) % 12}"
        for n in range(12)
    ]
    shores = [f"Shore {n}=2" for n in range(3)]
    return write(folder / "ring.map", "\n".join(["[Map]", "[Continents]", *shores, "[Territories]", *lands]))


def eventually(condition, seconds=60):
    """Gives the first result that is true."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
