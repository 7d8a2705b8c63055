"""Landlock: the kernel's way for an ordinary process to give up access to files."""

import ctypes
import os
import struct
import sys
from collections.abc import Mapping
from pathlib import Path

EXECUTE, WRITE_FILE, READ_FILE, LIST, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_FILE, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = EXECUTE | READ_FILE | LIST
WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
_FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE

SCOPES_SIGNALS = 6
"""The first version that can keep signals within the confined processes."""

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _SIGNAL_SCOPE, _NO_NEW_PRIVILEGES = 1, 1, 2, 38


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call the C library, and raise if it fails."""
    words = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def version() -> int:
    """Landlock's ABI version, or 0 where there is none."""
    if sys.platform != "linux":
        return 0
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(allowed: Mapping[Path, int], abi: int) -> None:
    """Leave this process, and all that it starts, only the given access beneath each path."""
    known = (1 << {1: 13, 2: 14}.get(abi, 15)) - 1
    attributes = struct.pack("QQQ", known, 0, _SIGNAL_SCOPE if abi >= SCOPES_SIGNALS else 0)
    ruleset = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, access in allowed.items():
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue
        access &= known if path.is_dir() else known & _FOR_FILES
        if access:
            rule = struct.pack("=Qi", access, descriptor)
            call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
        os.close(descriptor)
    call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
