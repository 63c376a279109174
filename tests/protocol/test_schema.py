from berrypick import assets
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.schema import render_generated_files


def test_the_published_schema_is_current():
    for name, text in render_generated_files().items():
        stored = (assets.SHARED_DIRECTORY / name).read_text(encoding="utf-8")
        assert stored == text, "run `python -m berrypick.protocol.schema`"


def test_ids_are_stable_and_sort_by_time():
    assert create_stable_id(100, "a") == create_stable_id(100, "a") != create_stable_id(100, "b")
    ids = [create_stable_id(at, "a") for at in (0, 35, 36, 1.7e9, 2**35)]
    assert ids == sorted(ids)
    assert {len(each) for each in ids} == {17}
