"""A `CpModelProto`, binary or text, as `CpModel.export_to_file` writes it."""

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from ortools.sat.cp_model_pb2 import CpModelProto
from ortools.sat.python.cp_model import CpModel

from cpsolve.core.errors import InputError, LineError
from cpsolve.core.text import shorten
from cpsolve.intake import exported, objects
from cpsolve.models.bare import Bare, Remarks


def of_binary(data: bytes, title: str) -> Bare:
    """The model in these bytes. A `CpModel` can parse only text, so it goes by way of that."""
    try:
        message = CpModelProto.FromString(data)
    except DecodeError:
        raise InputError("it is no binary CpModelProto; if it is text, name it .pbtxt") from None
    return of_text(text_format.MessageToString(message, as_one_line=True), title)


def of_text(text: str, title: str) -> Bare:
    """The model in this text. Raises `InputError` with the line of any fault."""
    cp = CpModel()
    if not cp.proto.parse_text_format(text):
        try:  # the slower parser, for its message
            text_format.Parse(text, CpModelProto())
        except text_format.ParseError as error:
            cause = shorten(str(error).partition(" : ")[2] or str(error), 200)
            raise LineError(error.GetLine() or 1, f"this is no CpModelProto: {cause}") from None
        raise InputError("it is no CpModelProto in text")
    if not (len(cp.proto.variables) or len(cp.proto.constraints)):
        raise InputError("it holds no variables and no constraints")
    over = exported.decisions(text, [f"v{index}" for index in range(len(cp.proto.variables))])
    return objects.bare_of(objects.with_remarks(cp, Remarks(title, over=over)))
