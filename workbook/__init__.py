"""The `workbook` command: build the lessons, study them, and teach from them."""
