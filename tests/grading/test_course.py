import sqlite3
from contextlib import closing

from nbgrader.api import Gradebook

from workbook.classroom.course import open_course


def test_a_new_gradebook_is_just_what_nbgrader_makes(tmp_path):
    def dump(path):
        with closing(sqlite3.connect(path)) as database:
            return sorted("".join(line.split()) for line in database.iterdump())

    (tmp_path / "nbgrader_config.py").touch()
    open_course(tmp_path).gradebook().close()
    Gradebook(f"sqlite:///{tmp_path / 'stock.db'}").close()
    assert dump(tmp_path / "gradebook.db") == dump(tmp_path / "stock.db")
