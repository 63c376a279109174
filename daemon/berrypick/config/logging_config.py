"""Configures `daemon.log`, which holds stack traces but never the user's data."""

import logging
import sys
import traceback


class _RedactingFormatter(logging.Formatter):
    """Omit library messages and exception messages, which can contain URLs and queries."""

    def format(self, record: logging.LogRecord) -> str:
        is_own_record = record.name.startswith("berrypick")
        text = record.getMessage() if is_own_record else f"{record.name}, {record.funcName}"
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            text += f"\n{frames}{type(error).__name__}"
        return f"{self.formatTime(record)} {record.levelname} {text}"


logger = logging.getLogger("berrypick")


def configure_logging() -> None:
    """Call this in every process whose standard error is `daemon.log`."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logger.setLevel(logging.INFO)
    sys.excepthook = lambda _type, error, _traceback: log_exception(error)


def log_exception(error: BaseException) -> None:
    logger.error("Unexpected exception", exc_info=error)
