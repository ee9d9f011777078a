"""HTTP GET with time-outs, bounded retries and a limit on the reply. Nothing else here uses the network."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin

import requests
import urllib3
from requests.adapters import HTTPAdapter

from terrain_demo import __version__
from terrain_demo.download.request import MAX_AT_ONCE, Damaged, Request
from terrain_demo.download.services import ServiceError, host_of

Value = TypeVar("Value")

USER_AGENT = f"terrain-demo/{__version__} (a terrain viewer) python-requests/{requests.__version__}"
TIMEOUT = 10.0  # seconds of silence
ATTEMPTS = 4  # a time-out uses up two
FIRST_PAUSE = 0.25  # seconds before the second attempt; it doubles for each one after
MAX_RETRY_AFTER = 60.0  # seconds. A server that wants a longer rest is left alone
_MIN_BYTES_A_SECOND = 2000  # a reply that trickles more slowly has stalled
_MAX_REDIRECTS = 3
_MISSING = (204, 404)  # a PMTiles server answers 204 for a tile that its archive lacks
_PASSING = (408, 425, 429, 500, 502, 503, 504)


class _Setback(NamedTuple):
    """Why an attempt failed, when another may succeed."""

    cause: str
    retry_after: float = 0.0  # seconds
    attempts_used: int = 1


class Client:
    """Asks servers for things, from several threads. It sends no cookies, and reads no .netrc."""

    def __init__(self, on_host: Callable[[str], None], on_bytes: Callable[[int], None]) -> None:
        """`on_host` is called before every request, and `on_bytes` for each piece of a reply."""
        self._on_host, self._on_bytes = on_host, on_bytes
        self._adapter = HTTPAdapter(pool_maxsize=MAX_AT_ONCE)
        self._environment = requests.Session()  # only to read proxies and certificates from
        self._resting_until: dict[str, float] = {}  # by host, so that one Retry-After holds every thread

    def get(self, request: Request[Value], stop: threading.Event) -> tuple[bytes, Value] | None:
        """Return a reply and what `request.parse` makes of it, or None if the server has no such thing."""
        host, attempts = host_of(request.url), 0
        while True:
            while (rest := self._resting_until.get(host, 0) - time.monotonic()) > 0 and not stop.wait(rest):
                pass
            outcome = self._attempt(request, stop)
            if not isinstance(outcome, _Setback):
                return outcome
            attempts += outcome.attempts_used
            if outcome.retry_after > MAX_RETRY_AFTER:
                raise ServiceError(
                    f"{host} {outcome.cause}, and asks for {outcome.retry_after:.0f} s of rest"
                )
            if attempts >= ATTEMPTS:
                raise ServiceError(f"{host} {outcome.cause}")
            if outcome.retry_after:
                until = time.monotonic() + outcome.retry_after
                self._resting_until[host] = max(until, self._resting_until.get(host, 0))
            stop.wait(FIRST_PAUSE * 2 ** (attempts - 1))

    def close(self) -> None:
        self._adapter.close()

    def _attempt(
        self, request: Request[Value], stop: threading.Event
    ) -> tuple[bytes, Value] | _Setback | None:
        if stop.is_set():
            raise CancelledError
        host = host_of(request.url)
        try:
            with self._open(request) as reply:
                status = reply.status_code
                if status in _MISSING:
                    self._body(reply, request, stop)  # so that the connection can be used again
                    return None
                if status in _PASSING:
                    return _Setback(f"answered {status} {reply.reason:.40}", _retry_after(reply))
                if status not in (200, 206):
                    raise ServiceError(f"{host} answered {status} {reply.reason:.40}")
                if "html" in reply.headers.get("Content-Type", ""):
                    return _Setback("sent a web page in place of data, as a network's sign-in page does")
                start = f"bytes {request.span.start}-" if request.span else ""
                if not reply.headers.get("Content-Range", "").startswith(start):
                    raise ServiceError(f"{host} does not answer range requests")
                data = self._body(reply, request, stop)
            return data, request.parse(data)
        except Damaged as error:
            return _Setback(f"sent {error}")
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            return _Setback("did not answer in time", attempts_used=2)
        except requests.exceptions.SSLError:
            raise ServiceError(f"{host} has no certificate that this machine trusts") from None
        except requests.exceptions.ProxyError:
            return _Setback("cannot be reached through the proxy that the environment names")
        except requests.ConnectionError:
            return _Setback("cannot be reached")
        except urllib3.exceptions.HTTPError:
            return _Setback("broke off its reply")
        except (OSError, ValueError) as error:  # such as a redirect to a place that is no URL
            raise ServiceError(f"{host} cannot be asked: {error!s:.200}") from None

    def _open(self, request: Request[Value]) -> requests.Response:
        """Send a request, and return before the body. A Session would read a redirect's with no limit."""
        url, span = request.url, request.span
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity" if span else "gzip"}
        headers |= {"Range": f"bytes={span.start}-{span.stop - 1}"} if span else {}
        for _ in range(_MAX_REDIRECTS + 1):
            self._on_host(host_of(url))
            options: Any = self._environment.merge_environment_settings(url, {}, True, None, None)
            reply = self._adapter.send(
                requests.Request("GET", url, headers).prepare(), timeout=TIMEOUT, **options
            )
            if not reply.is_redirect:
                return reply
            reply.close()
            was_secure, url = url.startswith("https:"), urljoin(url, reply.headers["Location"])
            if not url.startswith("https:" if was_secure else ("http:", "https:")):
                raise ServiceError(f"{host_of(request.url)} redirects to an address that is not secure")
        raise ServiceError(f"{host_of(request.url)} redirects too often")

    def _body(self, reply: requests.Response, request: Request[Value], stop: threading.Event) -> bytes:
        data, began = bytearray(), time.monotonic()
        while piece := reply.raw.read1(2**16, decode_content=True):
            data += piece
            self._on_bytes(len(piece))
            if stop.is_set():
                raise CancelledError
            if len(data) > request.max_bytes:
                limit = f"{request.max_bytes / 1e6:.3g} MB"
                raise ServiceError(
                    f"{host_of(request.url)} sent more than the limit of {limit} for one reply"
                )
            if time.monotonic() > began + TIMEOUT + len(data) / _MIN_BYTES_A_SECOND:
                raise requests.Timeout
        return bytes(data)


def _retry_after(reply: requests.Response) -> float:
    """Return the seconds that a reply asks us to wait, whether it gives a number or a date."""
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return urllib3.Retry().get_retry_after(reply.raw) or 0.0
    return 0.0
