"""From a download of hand-ins to `submitted/`."""
