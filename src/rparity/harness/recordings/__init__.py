"""Storage of R's answers in JSON recording files."""

from rparity.harness.recordings._codec import decode, encode
from rparity.harness.recordings._recording_file import RecordingFile
from rparity.harness.recordings._redaction import redact_input_data

__all__ = ["RecordingFile", "decode", "encode", "redact_input_data"]
