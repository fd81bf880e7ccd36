"""A request to a `gguf/PATH` model, which the engine answers on a thread of its own."""

from __future__ import annotations

from collections.abc import Callable, Generator

from holdform import _core
from holdform._client.settings import Settings
from holdform._client.transfer import Listener, Overrun, Transfer


class InProcess(Transfer):
    def __init__(
        self, start: Callable[[], _core.Generation], settings: Settings, listen: Listener
    ) -> None:
        super().__init__("", "", [], b"", settings, listen)
        self._start = start

    def pieces(self, longest_wait: float) -> Generator[None, None, None]:
        """Pauses after each piece of the reply, or wait for one. Closing it stops the model."""
        generation = self._start()
        try:
            self.status = 200
            while True:
                piece, is_last = generation.take(longest_wait)
                if not self.take_body(piece) or is_last:
                    return
                yield
        except Overrun as error:
            self.take_fault(error)
        finally:
            generation.cancel()
