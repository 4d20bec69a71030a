"""The settings that belong to one person's editor, and not to the project."""

from msgspec import Struct, convert, to_builtins

SECTION = "smellgauge"


class Preferences(Struct, frozen=True, rename="camel"):
    while_typing: bool = True
    typing_delay: int = 400  # milliseconds
    code_lens: bool = False
    status_notifications: bool = False  # for a client that handles `smellgauge/status`
    editor_commands: bool = False  # for a client with the commands in extract_actions.py

    def merge_values(self, values: object) -> Preferences:
        """Null restores a default, and unknown keys are ignored. May raise ValidationError."""
        section = values.get(SECTION, values) if isinstance(values, dict) else None
        if not isinstance(section, dict):
            return self
        merged = to_builtins(self) | section
        return convert({key: v for key, v in merged.items() if v is not None}, Preferences)
