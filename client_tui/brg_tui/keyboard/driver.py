"""Textual's driver for Linux and macOS, made to survive whatever a terminal sends.

Every override of Textual's private members is in this file.
"""

import os
import re
import select
import signal
import sys
from codecs import getincrementaldecoder
from collections.abc import Iterable
from contextlib import suppress

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Key
from textual.keys import Keys
from textual.message import Message

from brg_tui.keyboard.repeats import MarkedRepeat

_TICK = 0.05  # seconds
_PASTED = re.compile(r"(?<=\x1b\[200~).*?(?=\x1b\[201~)", re.DOTALL)
# Textual raises on the parts that the kitty protocol puts after a colon.
_KITTY = re.compile(
    r"\x1b\[(?P<code>\d+)(:(?P<shifted>\d*)(:\d*)?)?"
    r"(;(?P<modifiers>\d*)(:(?P<kind>\d))?(;(?P<text>[\d:]*))?)?(?P<end>[u~A-FHPQS])"
)
_REPEAT, _RELEASE = "2", "3"
_KEYPAD = {"\x1bOX": "=", "\x1bOl": ","}  # the two that Textual's table lacks


class KeyParser(XTermParser):
    def feed(self, data: str) -> Iterable[Message]:
        """Textual would take what follows an escape in pasted text for keys."""
        return super().feed(_PASTED.sub(lambda pasted: pasted[0].replace("\x1b", ""), data))

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[Key]:
        kind = None
        if key := _KITTY.fullmatch(sequence):
            kind, text = key["kind"], key["text"] or key["shifted"] or ""
            sequence = f"\x1b[{key['code']};{key['modifiers'] or ''};{text}{key['end']}"
        try:
            keys = list(super()._sequence_to_key_events(_KEYPAD.get(sequence, sequence), alt))
        except (ValueError, OverflowError):  # a number that is no character
            kind = _RELEASE
        if kind == _RELEASE:
            return [Key(Keys.Ignore, None)]
        return [MarkedRepeat(k.key, k.character) for k in keys] if kind == _REPEAT else keys


class TerminalDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        self._file = sys.__stdout__  # Textual draws on stderr, which may have been sent to a log
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        """Bytes that are not UTF-8 are dropped. If the terminal goes away, so does the game."""
        parser, decoder = KeyParser(), getincrementaldecoder("utf-8")("ignore")
        while not self.exit_event.is_set():
            text = ""
            if select.select([self.fileno], [], [], _TICK)[0]:
                if not (data := self._read()):
                    os.kill(os.getpid(), signal.SIGTERM)
                    return
                text = decoder.decode(data)
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 65536)
        return b""
