"""The HTML pages: feedback for each student and the report on the class."""
