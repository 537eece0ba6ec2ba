"""The operator's settings. Each is an environment variable: its name in capitals, after `ASKWHY_`."""

import re
from email.utils import parseaddr
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from actions.errors import UserFacingError
from actions.languages.folders import CODES, ENGLISH, known_code
from actions.store.permissions import make_private

if TYPE_CHECKING:
    from actions.store.repository import Store
    from actions.systems.catalogue import Catalogue

Url = Annotated[str, Field(pattern=r"^https?://[^\s;,?#]+$")]
Address = Annotated[str, Field(pattern=r"^http://([\w.-]+|\[[0-9a-fA-F:]+\]):[1-9][0-9]{0,4}$")]
Origin = Annotated[str, Field(pattern=r"^https?://[^\s;,?#/]+$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKWHY_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("askwhy"))
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    database_url: str | None = None
    public_url: Url | None = None
    demos: bool | None = None

    origins: Annotated[list[Origin], NoDecode] = []
    name: str = "Askwhy"
    colour: str = ""
    contact: str = ""
    languages: Annotated[tuple[str, ...], NoDecode] = CODES

    messages_per_minute: int = Field(default=60, ge=0)
    probes: int = Field(default=100, ge=1)
    trusted_proxies: str = ""
    answer_seconds: float = Field(default=45, gt=0, le=100)
    link_days: int = Field(default=90, ge=1, le=3650)
    retention_days: int | None = Field(default=None, ge=1)
    chat_retention_days: int | None = Field(default=None, ge=1, le=36500)
    case_retention_days: int | None = Field(default=None, ge=1, le=36500)

    webhook_url: Url | None = None
    webhook_secret: SecretStr | None = Field(default=None, validate_default=True)

    smtp_url: SecretStr | None = None
    mail_from: str = Field(default="", validate_default=True)
    mail_attach_notice: bool = False

    encoder: Path | None = None
    rasa_home: Path | None = None
    rasa_url: Address | None = None
    actions_url: Address | None = Field(default=None, validate_default=True)
    rasa_secret: Annotated[SecretStr, Field(min_length=16)] | None = Field(default=None, validate_default=True)

    @field_validator("home", "rasa_home")
    @classmethod
    def _absolute(cls, home: Path | None) -> Path | None:
        return home and home.expanduser().absolute()

    @field_validator("actions_url", "rasa_secret")
    @classmethod
    def _set_with_rasa_url(cls, value: object, info: ValidationInfo) -> object:
        if "rasa_url" in info.data and (info.data["rasa_url"] is None) != (value is None):
            raise ValueError("this and ASKWHY_RASA_URL must be set together")
        return value

    @field_validator("rasa_secret")
    @classmethod
    def _valid_in_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[!-~]+", secret.get_secret_value()):
            raise ValueError("it must be ASCII, without spaces")
        return secret

    @field_validator("origins", mode="before")
    @classmethod
    def _split_origins(cls, origins: str | list[str]) -> list[str]:
        listed = origins.replace(",", " ").split() if isinstance(origins, str) else origins
        return [origin.rstrip("/").lower() for origin in listed]

    @field_validator("languages", mode="before")
    @classmethod
    def _known_languages(cls, languages: str | tuple[str, ...]) -> tuple[str, ...]:
        listed = languages.replace(",", " ").split() if isinstance(languages, str) else languages
        return tuple(dict.fromkeys([ENGLISH, *map(known_code, listed)]))

    @field_validator("webhook_secret")
    @classmethod
    def _required_for_a_webhook(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if info.data.get("webhook_url") and secret is None:
            raise ValueError("a webhook needs a secret to be signed with")
        return secret

    @field_validator("smtp_url")
    @classmethod
    def _names_a_mail_server(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not _is_smtp_url(url.get_secret_value()):
            raise ValueError(
                "it must be smtp:// or smtps://, then USER:PASSWORD@ (percent-encoded) if needed, and HOST:PORT"
            )
        return url

    @field_validator("mail_from")
    @classmethod
    def _required_for_mail(cls, sender: str, info: ValidationInfo) -> str:
        address = parseaddr(sender)[1] if sender.isprintable() else ""
        if info.data.get("smtp_url") and not re.fullmatch(r"[\w+-]+(\.[\w+-]+)*@[\w-]+(\.[\w-]+)*", address, re.ASCII):
            raise ValueError("mail needs one address to come from, such as “Example Lending <decisions@example.com>”")
        return sender

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home / 'askwhy.db'}"

    @property
    def rasa_folder(self) -> Path:
        return self.rasa_home or self.home / "rasa"

    @property
    def url(self) -> str:
        """Where people reach this Askwhy."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return (self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}").rstrip("/")

    @property
    def lacks_public_url(self) -> bool:
        """Whether other machines can reach the gateway, and nothing says at which address."""
        return self.public_url is None and not is_loopback(self.host)

    @property
    def without_public_url(self) -> str:
        """The end of a warning."""
        return f"ASKWHY_PUBLIC_URL is not set, so links begin with {self.url}. Set it to the address that people use."

    @property
    def mail_fault(self) -> str | None:
        """Why no mail can be sent. A link is mailed only once, so it must open on other machines too."""
        if self.smtp_url is None:
            return "Mail needs ASKWHY_SMTP_URL and ASKWHY_MAIL_FROM."
        if self.public_url or is_loopback(urlsplit(self.smtp_url.get_secret_value()).hostname or ""):
            return None
        return f"No mail is sent while {self.without_public_url}"

    def note_public_url(self) -> None:
        """Leave the server's public address in the home, for commands that are run without its settings."""
        noted = self.private_home() / "public_url"
        if self.public_url:
            noted.write_text(self.public_url, "utf-8")
        else:
            noted.unlink(missing_ok=True)

    def with_noted_public_url(self) -> "Settings":
        noted = self.home / "public_url"
        if self.public_url or not noted.is_file():
            return self
        return self.model_copy(update={"public_url": noted.read_text("utf-8")})

    def private_home(self) -> Path:
        """Make the home, or the one that is there, a folder that only its owner can enter."""
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            make_private(self.home)
        except OSError as error:
            raise UserFacingError(f"ASKWHY_HOME must be a folder that Askwhy can write to: {error}") from None
        return self.home

    def store(self) -> "Store":
        from actions.store.database import open_database
        from actions.store.repository import Store

        self.private_home()
        return Store(open_database(self.database))

    def catalogue(self, *, with_models: bool = True) -> "Catalogue":
        from actions.systems.catalogue import Catalogue  # it brings in pandas, which not every command needs

        make_private(self.home)
        return Catalogue(self.home, demos=self.demos, with_models=with_models)


def is_loopback(host: str) -> bool:
    return re.fullmatch(r"localhost|127(\.\d+){3}|::1", host) is not None


def _is_smtp_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_whole = parts.hostname and parts.port != 0 and parts.path in ("", "/") and not parts.fragment
    except ValueError:  # its text may quote the password
        return False
    return bool(is_whole) and (parts.scheme, parts.query) in (("smtp", ""), ("smtp", "tls=off"), ("smtps", ""))
