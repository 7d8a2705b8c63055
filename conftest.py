def pytest_collectstart(collector):
    """nbval compares a figure's alt text. Its HTML holds the pixels, which vary by machine."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
