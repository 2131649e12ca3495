"""Whom to tell. A contact's URL holds passwords, so no message here ever repeats one."""

import re
from typing import Annotated, Any, Self

from pydantic import Field, SecretStr, StringConstraints, field_validator, model_validator

from companiond.config import Settings
from companiond.config.schema import Name
from companiond.plugin import PluginSettings

MAX_CONTACTS = 10
CONFIDENTIAL = "abuse"


class Contact(Settings):
    name: Annotated[Name, StringConstraints(min_length=1)]
    url: SecretStr

    @field_validator("name", mode="before")
    @classmethod
    def _is_not_the_url(cls, name: Any) -> Any:
        if "://" in str(name):
            raise ValueError("the robot says this name aloud, so put the URL under `url`")
        return name

    @field_validator("url", mode="before")
    @classmethod
    def _has_a_service(cls, url: Any) -> str:
        if not isinstance(url, str) or not re.match(r"\s*[a-zA-Z0-9]+://\S", url):
            raise ValueError("expected one Apprise URL, which starts like mailtos:// or ntfys://")
        return url.strip()


def _named(given: Any, default: str) -> Any:
    """A lone contact needs no list, and a bare URL no name."""
    entries = given if isinstance(given, list | tuple) else [given]
    if len(entries) > MAX_CONTACTS:
        raise ValueError(f"there may be {MAX_CONTACTS} contacts at most")
    contacts = []
    for number, entry in enumerate(entries, start=1):
        contact = entry if isinstance(entry, dict) else {"url": entry}
        name = default if number == 1 else f"{default} number {number}"
        contacts.append({"name": name} | {k: v for k, v in contact.items() if v is not None})
    return contacts


class AlertSettings(PluginSettings):
    contacts: tuple[Contact, ...] = ()
    safeguarding: tuple[Contact, ...] = ()
    escalate_minutes: float = Field(5, gt=0, le=240)
    merge_minutes: float = Field(10, ge=0, le=60)
    deaf_minutes: float = Field(10, gt=0, le=1440)
    silent_minutes: float = Field(60, gt=0, le=10_080)
    heartbeat_url: SecretStr | None = None
    heartbeat_minutes: float = Field(5, ge=0.01, le=1440)

    def contacts_for(self, kind: str) -> tuple[Contact, ...]:
        return self.safeguarding if kind == CONFIDENTIAL else self.contacts

    @field_validator("contacts", mode="before")
    @classmethod
    def _name_carers(cls, given: Any) -> Any:
        return _named(given, "your carer")

    @field_validator("safeguarding", mode="before")
    @classmethod
    def _name_safeguarding(cls, given: Any) -> Any:
        return _named(given, "your safeguarding contact")

    @field_validator("contacts", "safeguarding")
    @classmethod
    def _names_differ(cls, contacts: tuple[Contact, ...]) -> tuple[Contact, ...]:
        names = [contact.name for contact in contacts]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two contacts are called {twice}. Give each a name of its own.")
        return contacts

    @field_validator("heartbeat_url", mode="before")
    @classmethod
    def _is_on_the_web(cls, url: Any) -> str:
        if not isinstance(url, str) or not re.fullmatch(r"https?://\S+", url.strip()):
            raise ValueError("expected a URL that starts with https:// or http://")
        return url.strip()

    @model_validator(mode="after")
    def _safeguarding_is_separate(self) -> Self:
        if {each.url for each in self.contacts} & {each.url for each in self.safeguarding}:
            raise ValueError(
                "safeguarding has the same URL as one of the contacts. A disclosure of abuse may "
                "be about a carer, so name someone else."
            )
        return self
