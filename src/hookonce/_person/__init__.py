"""`allow`, `pause`, `resume` and `why`. They use no library, so that a project's runtime can answer them too."""
