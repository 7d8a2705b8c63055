"""The processes in which students' code runs. Nothing here imports nbgrader or sees the course.

The grader starts a `watcher` for each worker. The watcher imports the libraries once, and then
forks a `session` for each notebook. The session reads its job, confines itself, and runs the cells.
"""
