"""The errors that users are meant to see. Each message names the cause and the remedy."""


class FabricKBError(Exception):
    """A request that cannot be served."""


class BadInput(FabricKBError):
    """The request or the file is not valid."""


class BadParameter(BadInput):
    """A parameter is missing, repeated, or has a value that it does not take."""


class NotFound(FabricKBError):
    """No record has the id that was asked for."""


class TooLarge(FabricKBError):
    """The request itself is over a limit of size."""


class OverLimit(FabricKBError):
    """The work was stopped at a limit of time, memory or size."""


class Unavailable(FabricKBError):
    """The request is valid, but something it needs is out of order or busy."""
