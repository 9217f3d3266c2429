"""The design file."""

from brg_engine.designs import DesignError, build
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Design
from brg_maps.document import Document
from brg_maps.schema import fit


def parse_blueprint(document: Document) -> Blueprint:
    return fit(document, Blueprint)


def parse_design(document: Document, rules: Rules, budget: int) -> Design:
    try:
        return build(parse_blueprint(document), rules, budget)
    except DesignError as error:
        raise document.error(str(error), document.line_of(error.word)) from None
