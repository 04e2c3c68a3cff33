import pandas as pd
import pytest

from cipherassay.support import files


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match="disk full"), files.writing(path) as file:
        file.write(b"half")
        raise OSError("disk full")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_keeps_permissions_and_follows_links(tmp_path):
    (path := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    files.write(link, "new")
    assert link.is_symlink() and path.read_text() == "new"
    assert path.stat().st_mode & 0o777 == 0o600


def test_text_in_csv_is_no_formula_and_reads_back(tmp_path):
    names = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3*A1", "'=quoted", "NA", "a,b\nc", "леная"]
    frame = pd.DataFrame({"name": names, "value": [-0.1 * index for index in range(len(names))]})
    files.write_frame(path := tmp_path / "table.csv", frame)
    assert not any(line.startswith(("=", "@", "+", "-")) for line in path.read_text().splitlines())
    assert files.read_frame(path).to_dict("list") == frame.to_dict("list")
