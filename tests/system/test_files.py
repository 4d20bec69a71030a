import chardet
import pytest

from smellgauge.system.files import detect_encoding


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_private_chardet_call_agrees_with_the_public_one(codec):
    data = "# Größe des Gebäudes für die Straße\nhöhe = 1\n".encode(codec)
    assert detect_encoding(data) == chardet.detect(data, compat_names=False)["encoding"]
