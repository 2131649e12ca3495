"""Errors that an owner can act on."""


class CompanionError(Exception):
    """The message names the cause and, where there is one, the remedy. Shown without traceback."""


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or type(error).__name__
