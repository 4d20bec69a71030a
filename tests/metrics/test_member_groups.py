"""The groups that would split a class."""

from smellgauge.metrics.measure import measure_source
from smellgauge.metrics.related_locations import find_related_locations
from support import measure_entities

SHOP = """\
class Shop:
    def add_item(self): self.items.append(self.log)
    def remove_item(self): self.items.remove(self.log)
    def count_items(self): return len(self.items) + self.get_offset()
    def get_offset(self): return 0
    def send_mail(self): self.server.send(self.outbox, self.log)
    def retry_mail(self): self.server.send(self.outbox)
    def close_mail(self): self.server.close(self.log)
"""


def list_groups(source: str) -> list[tuple[int, str]]:
    locations = find_related_locations(source, "python", measure_entities(source)["Shop"], ["tcc"])
    return [(location.line, location.message) for location in locations]


def test_shared_field_does_not_hide_the_groups() -> None:
    (items_line, items), (mail_line, mail) = list_groups(SHOP)
    assert (items_line, mail_line) == (2, 6)
    assert "only `add_item`, `count_items`, `get_offset`, `remove_item` use `items`" in items
    assert mail.endswith("use `outbox`, `server`; it would share `log` with the rest")


def test_pruned_facts_give_the_same_groups() -> None:
    facts = measure_source(SHOP, "python", prune_small_entities=True)
    shop = next(entity for entity in facts.entities if entity.name == "Shop")
    locations = find_related_locations(SHOP, "python", shop, ["tcc"])
    assert [(location.line, location.message) for location in locations] == list_groups(SHOP)


def test_class_with_one_job_has_no_groups() -> None:
    methods = "".join(f"    def m{index}(self): return self.a\n" for index in range(9))
    assert list_groups(f"class Shop:\n{methods}") == []
