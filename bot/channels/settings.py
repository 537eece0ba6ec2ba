"""Each channel's settings. Any of them switches it on, so that half a configuration is an error and not silence."""

import os
import re
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from actions.errors import UserFacingError
from bot.settings import Url

ChannelSettings = TypeVar("ChannelSettings", bound=BaseSettings)


def _matching(pattern: str, shape: str) -> Any:
    def check(secret: SecretStr) -> SecretStr:
        if not re.fullmatch(pattern, secret.get_secret_value(), re.ASCII):
            raise ValueError(f"it must be {shape}")
        return secret

    return AfterValidator(check)


WebhookSecret = Annotated[SecretStr, _matching(r"[\w-]{1,256}", "up to 256 letters, digits, “_” and “-”")]


class TelegramSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKWHY_TELEGRAM_", env_ignore_empty=True, frozen=True)

    token: Annotated[SecretStr, _matching(r"\d+:[\w-]+", "as BotFather gives it: a number, a colon and a secret")]
    api_url: Url = "https://api.telegram.org"
    public_url: Url | None = Field(default=None, validation_alias="ASKWHY_PUBLIC_URL")
    secret: WebhookSecret | None = Field(default=None, validate_default=True)
    delete_webhook: bool = False

    @field_validator("secret")
    @classmethod
    def _required_for_a_webhook(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if info.data.get("public_url") and secret is None:
            raise ValueError("with ASKWHY_PUBLIC_URL set, Telegram calls a webhook, which needs a secret")
        return secret


class SlackSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKWHY_SLACK_", env_ignore_empty=True, frozen=True)

    token: Annotated[SecretStr, _matching(r"xoxb-[\w.-]+", "the app's bot token, which begins with “xoxb-”")]
    signing_secret: Annotated[SecretStr, _matching(r"\S+", "the app's signing secret, without spaces")]
    api_url: Url = "https://slack.com/api"


def configured(kind: type[ChannelSettings]) -> ChannelSettings | None:
    prefix = kind.model_config.get("env_prefix", "")
    if not any(value and name.upper().startswith(prefix) for name, value in os.environ.items()):
        return None
    try:
        return kind()
    except ValidationError as error:
        raise UserFacingError(
            " ".join(_fault_sentence(prefix, one["loc"][0], one["type"], one["msg"]) for one in error.errors())
        ) from None


def _fault_sentence(prefix: str, name: object, kind: str, message: str) -> str:
    """Says what is wrong with a setting, without its value, which may be a secret."""
    if kind == "missing":
        message = f"it is needed, since another {prefix}… setting is given"
    return f"{prefix}{str(name).upper()}: {message.removeprefix('Value error, ')}."
