"""Lets nbgrader's own commands work in this checkout."""

from workbook.authoring.release import configure

c = get_config()  # noqa: F821 (traitlets provides it)
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "notebooks"
configure(c)
