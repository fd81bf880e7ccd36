import pytest

MEMBERS = 400_000


def peak(holdform, names, *options):
    """Of judging an object in which so many names take turns."""
    members = ",".join(f'"{index % names:06}":1' for index in range(MEMBERS))
    holdform.save("response.txt", f"{{{members}}}".encode())
    holdform.save("schema.json", {})
    return holdform.peak_memory("check", "--schema", "schema.json", "response.txt", *options)


@pytest.mark.parametrize(
    ("names", "options"), [(1, ()), (2, ()), (MEMBERS - 1, ()), (1, ("--strict",))]
)
def test_repeated_keys_take_little_more_memory_than_distinct_ones(holdform, names, options):
    assert peak(holdform, names, *options) < 1.4 * peak(holdform, MEMBERS, *options)
