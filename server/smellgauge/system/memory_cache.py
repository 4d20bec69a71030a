"""A bounded in-memory cache for results that are expensive to compute."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import Any

from msgspec import msgpack


class CacheMissError(Exception):
    pass


class MemoryCache:
    """Evicts the oldest entry first. A key must contain everything that its value depends on."""

    def __init__(self, max_entries: int = 5000) -> None:
        self._max_entries = max_entries
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()

    def get_or_compute(self, key: object, compute: Callable[[], Any] | None) -> Any:
        """On a miss, cache the result of `compute()`; raise CacheMissError if it is None."""
        digest = blake2b(msgpack.encode(key), digest_size=20).digest()
        if (packed := self.get(digest)) is None:
            if compute is None:
                raise CacheMissError
            self.put(digest, packed := msgpack.encode(compute()))
        return msgpack.decode(packed)

    def get(self, key: bytes) -> bytes | None:
        return self._entries.get(key)

    def get_all(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        return {key: value for key in keys if (value := self.get(key))}

    def put(self, key: bytes, value: bytes) -> None:
        self._entries[key] = value
        if len(self._entries) > self._max_entries:
            self._entries.popitem(last=False)
