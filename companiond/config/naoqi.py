"""The `naoqi` section of the config: how to reach a NAO or a Pepper."""

import re
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, SecretStr, StringConstraints, field_validator, model_validator

from companiond.config.section import Settings

PLAIN_PORT, TLS_PORT = 9559, 9503
_ADDRESS = re.compile(r"(?:(tcps?)://)?([a-z0-9][a-z0-9._-]{0,252})(?::([0-9]{1,5}))?/?")


class Endpoint(NamedTuple):
    tls: bool
    host: str
    port: int

    @property
    def url(self) -> str:
        return f"{'tcps' if self.tls else 'tcp'}://{self.host}:{self.port}"


class NaoqiSettings(Settings):
    address: str = ""
    user: Annotated[str, StringConstraints(min_length=1, max_length=60)] = "nao"
    password: SecretStr = SecretStr("")
    voice: Literal["piper", "robot"] = "piper"
    sound_buffer_s: float = Field(default=0.12, ge=0.06, le=0.5)
    camera_width: int = 320
    camera_fps: int = Field(default=10, ge=1, le=30)

    @property
    def endpoint(self) -> Endpoint | None:
        """A login goes with TLS and port 9503, and no login with plain TCP and port 9559."""
        if not (match := _ADDRESS.fullmatch(self.address.lower())):
            return None
        scheme, host, port = match.groups()
        tls = scheme == "tcps" if scheme else bool(self.password.get_secret_value())
        return Endpoint(tls, host, int(port or (TLS_PORT if tls else PLAIN_PORT)))

    @field_validator("password", mode="before")
    @classmethod
    def _is_text(cls, password: object) -> object:
        if not isinstance(password, str | SecretStr):  # the usual message would show it
            raise ValueError("put the password in quotation marks")
        return password

    @field_validator("camera_width")
    @classmethod
    def _is_offered(cls, width: int) -> int:
        if width not in (320, 640):
            raise ValueError("this must be 320 or 640")
        return width

    @model_validator(mode="after")
    def _pairs_scheme_with_port(self) -> Self:
        if not self.address:
            return self
        endpoint, has_password = self.endpoint, bool(self.password.get_secret_value())
        if endpoint is None or not 0 < endpoint.port < 65_536:
            raise ValueError("address must be a host name or an IPv4 address, with :PORT if needed")
        if endpoint.port == TLS_PORT and not endpoint.tls:
            raise ValueError(f"port {TLS_PORT} needs tcps:// and the robot's password")
        if endpoint.port == PLAIN_PORT and endpoint.tls:
            raise ValueError(
                f"port {PLAIN_PORT} has no TLS and no login. Leave out the port, or the password"
            )
        if endpoint.tls and not has_password:
            raise ValueError("tcps:// needs the robot's password")
        if has_password and not endpoint.tls:
            raise ValueError("tcp:// would send the password unencrypted. Use tcps://")
        return self
