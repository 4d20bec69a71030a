"""Which classes and out-of-class methods mention a name: the candidates for fan-in."""

from collections import defaultdict
from collections.abc import Iterator

from smellgauge.core.facts import FileFacts
from smellgauge.index.symbols import get_last_name

Mention = tuple[str, str, str]  # a path, a scope, and an out-of-class method's owner as written


class MentionIndex:
    def __init__(self) -> None:
        self._users: dict[bytes, set[Mention]] = defaultdict(set)
        self._aliases: dict[str, set[str]] = defaultdict(set)  # stale aliases are harmless

    def update_file(self, path: str, old: FileFacts | None, new: FileFacts | None) -> None:
        for name, user in self._iter_mentions(path, old):
            self._users[name].discard(user)
        for name, user in self._iter_mentions(path, new):
            self._users[name].add(user)
        for imported in new.imports if new else ():
            self._aliases[get_last_name(imported.name)].add(imported.alias)

    def find_mentions(self, name: str) -> set[Mention]:
        """Return the mentions of `name` and of its import aliases."""
        names, pending = set(), {name}
        while pending:
            names.add(name := pending.pop())
            pending |= self._aliases.get(name, set()) - names
        return {user for name in names for user in self._users.get(name.encode(), ())}

    @staticmethod
    def _iter_mentions(path: str, facts: FileFacts | None) -> Iterator[tuple[bytes, Mention]]:
        if facts is None:
            return
        users = [((path, e.qualified_name, ""), e.members) for e in facts.entities if e.members]
        users += [
            ((path, extension.scope, extension.owner), extension.members)
            for extension in facts.extensions
        ]
        for user, members in users:
            for reference in members.references:
                yield from ((name, user) for name in reference.split(b".")[-2:])
