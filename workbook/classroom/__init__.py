"""Hand out, collect, grade, give feedback and export, on top of nbgrader."""
