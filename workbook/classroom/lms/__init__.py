"""Reading and filling the gradebook files of Canvas and Moodle."""
