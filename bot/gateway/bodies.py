"""What the routes' inputs have in common."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from actions.languages.folders import ENGLISH, known_code, preferred

WITHOUT_NUL = r"^[^\x00]*$"

Name = Annotated[str, Field(min_length=1, max_length=300, pattern=WITHOUT_NUL)]
Text = Annotated[str, Field(pattern=WITHOUT_NUL, coerce_numbers_to_str=False)]
LanguageCode = Annotated[Name, AfterValidator(known_code)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


def accepted_language(request: Request) -> str:
    return preferred(request.headers.get("Accept-Language")) or ENGLISH
