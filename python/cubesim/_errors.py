class InputError(ValueError):
    """Bad input, or an output that cannot be written: what the command line ends with status 2 for."""

    __module__ = "cubesim"


class KernelFault(RuntimeError):
    """The kernel is wrong (a deadlock, a race, an access out of bounds): status 1 on the command line."""

    __module__ = "cubesim"
