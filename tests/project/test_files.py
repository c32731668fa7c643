import pytest

from designkit.project import safe_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../Otter?", "Otter"),
        ("Żółć 2", "Żółć-2"),
        ("..", "untitled"),
        ("CON", "CON_"),
        ("é" * 300, "é" * 60),
        ("मील", "मील"),
        ("น้ำ ❤️", "น้ำ"),
    ],
    ids=range(7),
)
def test_any_text_gives_a_name_that_every_system_takes(text, name):
    assert safe_name(text) == name
