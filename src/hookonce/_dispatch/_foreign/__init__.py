"""`as = AGENT`: a hook that was written for one agent, under any other."""
