"""The manual's own unit, Caddyfile and scripts. Caddy makes its own certificate, and stays on loopback."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest

from browsing import button, close_packets, place, tap
from riskctl.engine.campaign import locations
from serving import InProcess, Link, Served, eventually, new_client
from support import ROOT, write

pytestmark = pytest.mark.slow

OFFLINE = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"


def from_the_manual(words):
    """The block that holds them."""
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```$", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"))
    (found,) = (each for each in blocks if words in each)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def caddy(folder, name, upstream):
    text = from_the_manual("reverse_proxy 127").replace("{", f"{{\n{OFFLINE}", 1)
    file = write(folder / "Caddyfile", text.replace("game.example.org", name).replace("8000", str(upstream)))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with (folder / "caddy.log").open("w") as log:
        process = subprocess.Popen([shutil.which("caddy"), "run", "--config", file], stderr=log, env=homes)
    try:
        yield
    finally:
        process.kill()
        process.wait()


def health(url):
    with suppress(httpx.TransportError), new_client() as client:
        return client.get(f"{url}/health").status_code


def test_systemd_accepts_the_unit(tmp_path):
    text = from_the_manual("[Service]").replace("/opt/riskctl/bin/riskctl", sys.executable)
    command = ["systemd-analyze", "verify", write(tmp_path / "riskctl.service", text)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "riskctl" in result.stderr) == (0, False), result.stderr


def test_a_game_is_played_through_caddy_and_no_log_holds_a_key(screens, tmp_path):
    name = f"localhost:{free_port()}"
    started = re.search(r"ExecStart=\S+ serve --json --port 8000 (.*)", from_the_manual("[Service]"))
    port, flags = free_port(), shlex.split(started[1].replace("game.example.org", name))
    with caddy(tmp_path, name, port):
        with Served(*flags, port=port) as server:
            eventually(lambda: health(f"https://{name}") == 200)
            host = screens.open(server.printed["owner"], ignore_https_errors=True)
            host.get_by_label("Name of the campaign").fill("ours")
            button(host, "Create").click()
            tap(host, button(host, "Add a person"))
            for number, player in enumerate(("ana", "bo"), 1):
                host.get_by_label(f"Name of player {number}").fill(player)
            tap(host, button(host, "Begin game 1"))
            urls = [host.get_by_label(re.compile(f"Link for .{id}.$")).input_value() for id in ("ana", "bo")]
            ana, bo = (screens.open(url, ignore_https_errors=True) for url in urls)
            with Link(urls[0], server.client).events() as states:
                next(states)
                for page, land in ((ana, "peru"), (bo, "siam")):
                    page.get_by_text("Your turn").wait_for()
                    close_packets(page)
                    tap(page, place(page, land))
                    page.locator(".log").get_by_text(f"claims {land.title()}").wait_for()
                    assert next(states)["board"]["places"][land]["owner"]
            assert server.stop() == 0
        ana.get_by_text("The table cannot be reached").wait_for()
        with Served(*flags, port=port) as again:
            ana.get_by_text("The table cannot be reached").wait_for(state="detached")
            tap(ana, place(ana, "japan"))
            bo.get_by_text("Your turn").wait_for()
    assert "/t/" not in (tmp_path / "caddy.log").read_text() + server.output + again.output


def test_a_nightly_copy_restores_the_moves_and_the_links(tmp_path, monkeypatch):
    def run(words):
        script = from_the_manual(words).replace("/var/", f"{tmp_path}/").replace("$(date +%d)", "15")
        subprocess.run(["sh", "-ec", re.sub("systemctl .*", "", script)], check=True, env=os.environ)

    monkeypatch.setenv("RISKCTL_HOME", str(tmp_path / "lib/riskctl/.local/share/riskctl"))
    (tmp_path / "backups").mkdir()
    path = locations.new_campaign_path()
    for line, script in (("claim peru", "tar -czf"), ("claim siam", "tar -xzf")):
        with InProcess(path, players="ana bo") as table:
            table.host.send(line)
        run(script)
    with InProcess(None) as restored:
        assert Link(restored.address.link(table["bo"].key), restored.client).state["mover"] == "bo"
