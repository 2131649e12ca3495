"""One session with the robot. Every call has a deadline, and every failure is a `NaoqiError`."""

import contextlib
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any

from companiond.config.naoqi import Endpoint
from companiond.errors import CompanionError

CONNECT_S = 3.0
CALL_S = 1.5
NO_QI = (
    f"NAO and Pepper need the qi package. Install it with: {sys.executable} -m pip install qi. "
    "On Linux it exists only for x86-64, with Python 3.12 or older."
)


class NaoqiError(CompanionError):
    pass


def load_qi() -> Any:
    try:
        import qi
    except ImportError as error:
        raise CompanionError(NO_QI) from error
    qi.logging.setLevel(qi.logging.SILENT)  # it logs to standard output, which may hold JSON
    return qi


def _first_line(error: Exception) -> str:
    return " ".join(str(error).strip().split("\n")[0].split())[:200].rstrip(".")


class Login:
    """Both the factory and the authenticator that `qi` asks for."""

    def __init__(self, user: str, password: str) -> None:
        self._data = {"user": user, "token": password}

    def newAuthenticator(self) -> "Login":
        return self

    def initialAuthData(self) -> dict[str, str]:
        return self._data


class Call:
    """A call on its way. Dropping it does not stop it: only the service's own stop method does."""

    def __init__(self, name: str, future: Any) -> None:
        self._name, self._future = name, future

    @property
    def finished(self) -> bool:
        return bool(self._future.isFinished())

    def result(self, limit_s: float = CALL_S) -> Any:
        try:
            return self._future.value(round(limit_s * 1000))
        except RuntimeError as error:
            reason = f"failed ({_first_line(error)})" if self.finished else "got no answer"
            raise NaoqiError(f"{self._name} {reason}") from error


class Connection:
    """Methods are named as in the manual: `call("ALMotion.getAngles", "Head", True)`."""

    def __init__(self, endpoint: Endpoint, login: Login | None) -> None:
        self.closed = threading.Event()
        self._endpoint = endpoint
        self._session = load_qi().Session()
        self._services: dict[str, Any] = {}
        self._subscribers: dict[str, Any] = {}  # an event stops when its subscriber is collected
        self._finding = threading.Lock()
        self._listening = False
        if login:
            self._session.setClientAuthenticatorFactory(login)
        try:
            Call("connecting", self._session.connect(endpoint.url, _async=True)).result(CONNECT_S)
        except (NaoqiError, RuntimeError) as error:
            self.close()
            raise NaoqiError(_explain(endpoint, str(error))) from error

    def close(self) -> None:
        self.closed.set()
        with contextlib.suppress(RuntimeError):
            self._session.close()
        self._services.clear()
        self._subscribers.clear()

    def check(self) -> None:
        """A pulled cable closes nothing, so only a question can tell that the robot is gone."""
        self.call("ServiceDirectory.machineId")

    def start(self, name: str, *arguments: object) -> Call:
        """Blocks only the first time that a service is used."""
        if self.closed.is_set():
            raise NaoqiError("the connection to the robot has closed")
        service, method = name.split(".")
        try:
            proxy = self._services.get(service)
            proxy = self._find(service) if proxy is None else proxy
            return Call(name, getattr(proxy, method)(*arguments, _async=True))
        except AttributeError as error:
            raise NaoqiError(f"this version of NAOqi has no {name}") from error
        except RuntimeError as error:
            raise NaoqiError(f"{name} failed ({_first_line(error)})") from error

    def call(self, name: str, *arguments: object) -> Any:
        return self.start(name, *arguments).result()

    def attempt(self, name: str, *arguments: object) -> Any:
        """The result, or None: for what not every NAOqi has, and for clearing up."""
        with contextlib.suppress(NaoqiError):
            return self.call(name, *arguments)

    def on_event(self, event: str, handle: Callable[[Any], None]) -> None:
        """`handle` runs on one of qi's threads. An event has one handler for each connection."""
        if event not in self._subscribers:
            subscriber = self.call("ALMemory.subscriber", event)
            Call(event, subscriber.signal.connect(handle, _async=True)).result()
            self._subscribers[event] = subscriber

    def offer(self, name: str, service: object) -> None:
        """Let the robot call `service`, in place of any that an earlier run left registered."""
        try:
            if not self._listening:
                url = f"tcp://{self._own_address()}:0"
                Call("listening", self._session.listen(url, _async=True)).result()
                self._listening = True
        except OSError as error:
            raise NaoqiError(f"no route to the robot ({error})") from error
        for old in Call("listing services", self._session.services(_async=True)).result():
            if old["name"] == name:
                with contextlib.suppress(NaoqiError):  # it may have gone by itself
                    number = old["serviceId"]
                    Call(name, self._session.unregisterService(number, _async=True)).result()
        registered = self._session.registerService(name, service, _async=True)
        Call(f"registering {name}", registered).result()

    def _find(self, service: str) -> Any:
        with self._finding:  # qi may leave one of two simultaneous look-ups unanswered
            if (proxy := self._services.get(service)) is None:
                found = Call(f"finding {service}", self._session.service(service, _async=True))
                proxy = self._services[service] = found.result()
            return proxy

    def _own_address(self) -> str:
        """Of the interface that faces the robot. Connecting a datagram socket sends nothing."""
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((self._endpoint.host, self._endpoint.port))
            return str(probe.getsockname()[0])


def _explain(endpoint: Endpoint, failure: str) -> str:
    lowered = failure.lower()
    if any(sign in lowered for sign in ("refused", "reach", "route", "not found", "answer")):
        advice = "Check that the robot is on, and that naoqi.address is the address it says."
    elif endpoint.tls:  # a refused login reads only "disconnected"
        advice = "TLS or the login failed. Check naoqi.password; NAOqi 2.5 takes none."
    else:
        advice = "The robot hung up. Newer NAOqi needs TLS and a login: set naoqi.password."
    return f"no robot at {endpoint.url}: {failure}. {advice}"
