"""Settings, read from FABRICKB_* environment variables."""

import re
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from fabrickb.kb.base.errors import BadInput

_ROOT_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)*", re.ASCII)  # "/tools/kb"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FABRICKB_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("fabrickb"))
    database_url: str | None = Field(default=None, repr=False)  # it may hold a password
    public_url: str | None = Field(default=None, pattern=r"^https?://[^\s/?#@]+(/[^\s?#]*)?$")  # "https://a.example/kb"
    root_path: str = ""
    embedding_model: str = "intfloat/e5-small-v2"
    reranking_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    max_request_bytes: int = Field(default=2_000_000, gt=0)
    max_upload_bytes: int = Field(default=50_000_000, gt=0)
    job_threshold_bytes: int = Field(default=1_048_576, gt=0)
    max_unpacked_bytes: int = Field(default=300_000_000, gt=0)
    max_review_rows: int = Field(default=100_000, gt=0)
    max_quote_lines: int = Field(default=5000, gt=0)
    review_timeout_s: float = Field(default=300, gt=0)
    max_import_rows: int = Field(default=10_000, gt=0)
    max_import_bytes: int = Field(default=10_000_000, gt=0)
    max_pdf_pages: int = Field(default=1000, gt=0)
    sparql_timeout_s: float = Field(default=10, gt=0)
    sparql_max_rows: int = Field(default=250_000, gt=0)
    sparql_max_memory_mb: int = Field(default=1024, ge=256)
    sparql_max_query_chars: int = Field(default=20_000, gt=0)
    sparql_workers: int = Field(default=2, gt=0)
    slack_signing_secret: SecretStr | None = None
    slack_bot_token: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    mattermost_token: SecretStr | None = None
    teams_secret: SecretStr | None = None
    chat_timeout_s: float = Field(default=2.5, gt=0)
    chat_context_s: float = Field(default=86_400, gt=0)
    max_chat_contexts: int = Field(default=10_000, gt=0)
    question_workers: int = Field(default=2, gt=0)
    max_json_depth: int = Field(default=64, gt=0)
    request_timeout_s: float = Field(default=300, gt=0)
    max_requests_per_minute: int = Field(default=300_000, gt=0)
    max_open_questions: int = Field(default=64, gt=0)
    max_open_tasks: int = Field(default=16, gt=0)
    max_open_requests: int = Field(default=1000, gt=0)
    database_timeout_s: int = Field(default=5, ge=2)
    database_wait_s: float = Field(default=60, gt=0)
    job_lease_s: float = Field(default=30, gt=0)
    job_attempts: int = Field(default=5, gt=0)
    shutdown_timeout_s: int = Field(default=20, gt=0)
    worker_timeout_s: float = Field(default=60, ge=2)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @model_validator(mode="after")
    def _agree_on_root_path(self) -> Self:
        """Either setting may give the path. Afterwards both have it, with no slash at the end."""
        site = urlsplit(self.public_url or "")
        public_path = site.path.rstrip("/")
        self.root_path = self.root_path.rstrip("/") or public_path
        if not _ROOT_PATH.fullmatch(self.root_path):
            raise BadInput(f"The root path {self.root_path!r} must look like /kb or /tools/kb (FABRICKB_ROOT_PATH).")
        if public_path not in ("", self.root_path):
            raise BadInput(f"FABRICKB_PUBLIC_URL ends in {public_path}, but the root path is {self.root_path}.")
        if self.public_url:
            self.public_url = f"{site.scheme}://{site.netloc}{self.root_path}"
        return self

    @property
    def database_file(self) -> Path:
        return self.home.expanduser() / "fabrickb.sqlite"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = [f"FABRICKB_{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors()]
        raise BadInput("; ".join(faults)) from error
