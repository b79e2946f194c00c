"""Requests to R, its answers, and the files that they depend on."""

from rparity.harness.protocol._file_dependencies import (
    RECORDINGS_DIRECTORY,
    find_project_directory,
    hash_bytes,
    hash_file,
    make_portable,
)
from rparity.harness.protocol._messages import Answer, Request, Script
from rparity.harness.protocol._reference import Reference

__all__ = [
    "RECORDINGS_DIRECTORY",
    "Answer",
    "Reference",
    "Request",
    "Script",
    "find_project_directory",
    "hash_bytes",
    "hash_file",
    "make_portable",
]
