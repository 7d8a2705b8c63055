"""One function a picture, and the slider explorers. One module a lesson."""
