"""Hand a notice to Apprise, or ring the heartbeat. All of it blocks, so use a thread.

The libraries' own errors and logs quote the URL, passwords and all. None of them gets out of here.
"""

import logging
import re
import threading
from typing import Any

from pydantic import SecretStr

from companiond_plugins.alerts.notice import Notice

ANSWER_TIMEOUT_S = 15
UNKNOWN_URL = "Apprise does not understand the URL"
_REASONS = {
    r"error=(\d{3})": "the server answered with HTTP status {}",
    r"(?i)\b535\b|authenticat": "the server refused the user name or password",
    r"(?i)certificate|\bssl\b|starttls": "no secure connection could be made",
    r"(?i)timed out|timeout": "the server did not answer in time",
    r"(?i)name or service|name resolution|resolve": "the server's name could not be looked up",
    r"(?i)connection refused|unreachable": "the server could not be reached",
}
_loading = threading.Lock()


class _Diagnosis(logging.Filter):
    """Swallows Apprise's log, and keeps only which of our own reasons it points to."""

    def __init__(self) -> None:
        super().__init__()
        self.reasons: dict[int | None, str] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        text = record.getMessage()
        if record.levelno >= logging.WARNING or "Exception" in text:
            for pattern, reason in _REASONS.items():
                if match := re.search(pattern, text):
                    self.reasons[record.thread] = reason.format(*match.groups())
                    break
        return False


_diagnosis = _Diagnosis()
logging.getLogger("apprise").addFilter(_diagnosis)
logging.getLogger("apprise").setLevel(logging.DEBUG)  # where it names a socket's error
logging.getLogger("urllib3").setLevel(logging.CRITICAL)


def _service(url: SecretStr) -> Any:
    with _loading:
        import apprise

        # With no limit of its own, Apprise sends on the calling thread. Its sockets time out.
        asset = apprise.AppriseAsset(app_id="companiond", app_desc="companiond", service_timeout=0)
        address = url.get_secret_value()
        # A web address that belongs to no known service is taken for a webhook.
        for candidate in (address, re.sub(r"^http(?=s?://)", "json", address)):
            if (service := apprise.Apprise.instantiate(candidate, asset)) is not None:
                service.optional = False  # or a failure would be reported as a success
                service.socket_read_timeout = max(service.socket_read_timeout, ANSWER_TIMEOUT_S)
                return service
    return None


def is_understood(url: SecretStr) -> bool:
    try:
        return _service(url) is not None
    except Exception:
        return False


def send(url: SecretStr, notice: Notice) -> str | None:
    """None once the server has taken the notice, or else why it has not."""
    try:
        if (service := _service(url)) is None:
            return UNKNOWN_URL
        import apprise

        _diagnosis.reasons.pop(threading.get_ident(), None)
        kind = apprise.NotifyType.FAILURE if notice.urgent else apprise.NotifyType.WARNING
        # Declared as text, so that the person's words are escaped for a service that takes HTML.
        sender = apprise.Apprise(service, service.asset)
        if sender.notify(notice.body, notice.title, kind, apprise.NotifyFormat.TEXT):
            return None
    except Exception as error:
        return f"sending failed ({type(error).__name__})"
    return _diagnosis.reasons.pop(threading.get_ident(), "the server did not take the message")


def ping(url: SecretStr) -> str | None:
    """None if the URL answered well, or else why not."""
    import requests

    try:
        with requests.get(url.get_secret_value(), timeout=ANSWER_TIMEOUT_S, stream=True) as answer:
            return None if answer.ok else f"it answered with HTTP status {answer.status_code}"
    except Exception:
        return "it could not be reached"
