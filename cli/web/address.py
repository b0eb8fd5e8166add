"""Where the server listens, and the names under which it may be reached."""

import errno
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import idna
import ifaddr

from ...dsl.support.errors import InputError

DEFAULT_PORT = 8000
# Adapters that lead to containers, virtual machines and tunnels, and not to the phones in the room.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|lx[cd]|u?tun|tap|wg|zt)"
    r"|vir[bt]|vbox|vmnet|vmware|hyper-v|vpn|tailscale|wireguard",
    re.IGNORECASE,
)


class Address(NamedTuple):
    url: str  # What every link starts with. It ends in a slash.
    is_loopback: bool  # Whether only this computer can connect.
    names: frozenset[str]

    def link(self, key: str) -> str:
        return f"{self.url}t/{key}/"

    def is_own_host(self, host: str) -> bool:
        """Another site can point a name of its own at this computer, but it cannot do that with a number."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        number = _number(name)
        return name in self.names or (number is not None and (number.is_loopback or not self.is_loopback))

    def is_own_origin(self, origin: str, host: str) -> bool:
        return origin in (f"http://{host}", f"https://{host}", "{}://{}".format(*urlsplit(self.url)))

    @property
    def is_for_this_computer_only(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        number = _number(name)
        return name == "localhost" or (number is not None and number.is_loopback)


def listen(host: str, port: int | None) -> socket.socket:
    """With no `port`, it takes the usual one, or any other if that is in use."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:
        is_in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        if is_in_use and port is None:
            return listen(host, 0)
        if is_in_use:
            template = "Port {port} is in use."
            advice = "Choose another with `--port`. 0 picks a free one."
            raise InputError("port_in_use", template, port=port, advice=advice) from None
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        template = "Cannot listen on `{host}`: {cause}."
        advice = "`--host` takes an address of this computer, or 0.0.0.0."
        raise InputError("cannot_listen", template, host=host, cause=cause, advice=advice) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(host: str, bound: tuple[str, int], public_url: str | None) -> Address:
    """`host` is what the user asked for, and `bound` is the number and port that it led to."""
    number, port = ip_address(bound[0]), bound[1]
    shown = _home_network_address(number.version) if number.is_unspecified else host
    url = _checked(public_url) if public_url else f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"
    names = {"localhost", host.lower(), urlsplit(url).hostname or ""}
    if not number.is_loopback:
        computer = socket.gethostname().lower()
        names |= {computer, f"{computer}.local"}
    return Address(url, number.is_loopback, frozenset(names - {""}))


def _checked(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not (parts.query or parts.fragment):
            # A browser sends a name in any other script in its ASCII form.
            name, colon, port = parts.netloc.lower().partition(":")
            name = name if name.isascii() else idna.encode(name, uts46=True).decode()
            return f"{parts.scheme}://{name}{colon}{port}{parts.path.rstrip('/')}/"
    raise InputError("bad_url", "`--url` takes an address such as https://game.example.org.")


def _home_network_address(version: int) -> str:
    """Home routers hand out 192.168 and 10 addresses. One that ends in `.1` is mostly a virtual router's."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0]))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    ranked = [
        (is_virtual, text.endswith(".1"), not text.startswith("192.168."), not text.startswith("10."), text)
        for is_virtual, number in found
        if number.version == version and not (number.is_loopback or number.is_link_local)
        for text in [str(number)]
    ]
    return min(ranked)[-1] if ranked else "127.0.0.1" if version == 4 else "::1"


def _number(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
