"""From a lesson text to its two notebook editions."""
