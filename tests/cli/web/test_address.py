"""Which address the links name. No test here opens a connection."""

import ifaddr
import pytest

from riskctl.cli.web.address import address_of
from riskctl.dsl.support.errors import InputError

LOOPBACK = {"lo": ["127.0.0.1", "::1"]}


@pytest.mark.parametrize(
    ("host", "adapters", "shown"),
    [
        (
            "0.0.0.0",
            {"virbr0": ["192.168.122.7"], "docker0": ["172.17.0.1"], "wlan0": ["10.0.0.8"]},
            "10.0.0.8",
        ),
        ("0.0.0.0", {"Hyper-V Virtual Ethernet": ["192.168.80.9"], "Wi-Fi": ["172.20.10.3"]}, "172.20.10.3"),
        ("0.0.0.0", {"Ethernet 2": ["192.168.56.1"], "Wi-Fi": ["192.168.88.5"]}, "192.168.88.5"),
        ("0.0.0.0", {"tailscale0": ["100.64.0.7"], "eth0": ["169.254.3.3"]}, "100.64.0.7"),
        ("0.0.0.0", {}, "127.0.0.1"),
        ("::", {"wlan0": ["192.168.1.5", "fe80::5", "fd00::5"]}, "[fd00::5]"),
        ("::", {"wlan0": ["192.168.1.5", "fe80::5"]}, "[::1]"),
    ],
)
def test_links_name_the_adapter_that_phones_can_reach(monkeypatch, host, adapters, shown):
    found = [
        ifaddr.Adapter(
            name, name, [ifaddr.IP((each, 0, 0) if ":" in each else each, 24, name) for each in ips]
        )
        for name, ips in (LOOPBACK | adapters).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert address_of(host, (host, 8000), None).url == f"http://{shown}:8000/"


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("بازی.example:8443", "xn--mgbb5a23c.example:8443"),
        ("Straße.example", "xn--strae-oqa.example"),
        ("[::1]:8", "[::1]:8"),
    ],
)
def test_a_name_in_any_script_is_known_as_a_browser_sends_it(name, sent):
    address = address_of("127.0.0.1", ("127.0.0.1", 8000), f"https://{name}")
    assert address.url == f"https://{sent}/"
    assert address.is_own_host(sent)
    assert not address.is_own_host("other.example")


@pytest.mark.parametrize("url", ["game.example", "https://بازی..example", "https://game.example/?a=1"])
def test_a_bad_url_is_refused(url):
    with pytest.raises(InputError, match="--url"):
        address_of("127.0.0.1", ("127.0.0.1", 8000), url)
