"""The live suite: the real agents, a scripted model, and hooks judged by their effect. See docs/live-suite.md."""
