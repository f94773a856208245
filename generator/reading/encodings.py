"""From bytes to text."""

from functools import cache
from threading import Lock, Thread

# A call that overtook the warm-up would unpack the models a second time.
_DETECTING = Lock()


def encoding_of(data: bytes, named: str | None) -> str:
    import chardet

    with _DETECTING:
        # chardet names no encoding for text with many control characters, such as a terminal's colour codes.
        return named or chardet.detect(data, max_bytes=len(data) + 1, compat_names=False)["encoding"] or "utf-8"


@cache
def warm_up() -> None:
    """chardet unpacks 20 MB of models on its first call. Another core can do that while the libraries load."""
    Thread(target=encoding_of, args=(b"text", None)).start()
