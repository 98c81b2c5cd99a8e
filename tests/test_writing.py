from lgt.session.writing import replacing


def test_of_two_writers_at_once_the_later_wins_whole(tmp_path):
    path = tmp_path / "result"
    with replacing(path) as slow:
        slow.write(b"slow")
        with replacing(path) as quick:
            quick.write(b"quick and longer")
        assert path.read_bytes() == b"quick and longer"
    assert path.read_bytes() == b"slow" and list(tmp_path.iterdir()) == [path]
