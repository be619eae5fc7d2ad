"""The columns in a check's `with`. A cell is read as the parameter's annotation asks."""

import re
from dataclasses import fields

from foreman.checks.path_types import CheckError, PathType
from foreman.files.document import SourceLocation
from foreman.files.json_reader import read_json
from foreman.files.values import Json, brief, has_type
from foreman.project.cells import Column
from foreman.project.columns import columns_in, filled, is_column, template_of, type_of
from foreman.project.user_function import UserFunction
from foreman.scorers.python.protocol import Signature
from foreman.scorers.python.running import signature_of

_PLAIN_VALUE = re.compile(r"-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]{1,16})?|true|false")


class _UntypedColumn(Column):
    """For a parameter with no annotation. A spreadsheet's cell is text, unless it is plainly a number or a truth."""

    def value(self, cell: Json, delimiter: str | None) -> Json:
        value = super().value(cell, delimiter)
        is_plain = delimiter and isinstance(value, str) and _PLAIN_VALUE.fullmatch(value.lower())
        return read_json(value.lower()) if is_plain else value


class _TypedColumn(Column):
    def value(self, cell: Json, delimiter: str | None) -> Json:
        if not has_type(value := super().value(cell, delimiter), self.path_type.types):
            raise CheckError(f"{brief(cell)} is not {self.path_type.type_words}, which the check takes.")
        return value


def arguments_template(function: UserFunction, given: Json, location: SourceLocation) -> Json:
    template = {}
    for key, value in given.items():
        try:
            template[key] = _argument_template(value, _annotated_type(function, key))
        except CheckError as error:
            raise (location / key).error(str(error)) from None
        if any(column.optional for column in columns_in(template[key])):
            raise (location / key).error("a check is run on every row. In place of `optional`, give a `default`.")
    return template


def _argument_template(value: Json, json_type: str | None) -> Json:
    if is_column(value) and json_type:
        return _TypedColumn.of(value, type_of({"type": json_type}), "label")
    plain = template_of(value, PathType(()), "label")
    untyped = {
        each: _UntypedColumn(**{key.name: getattr(each, key.name) for key in fields(each)})
        for each in columns_in(plain)
    }
    return filled(plain, untyped)


def _annotated_type(function: UserFunction, name: str) -> str | None:
    signature = signature_of(function)
    parameter = signature.parameters.get(name) if isinstance(signature, Signature) else None
    return parameter.json_type if parameter else None
