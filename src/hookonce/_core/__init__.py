"""Detection, parsing and answering: the one implementation that every SDK runs.

Everything here is a stateless function from JSON values to JSON values, in the small subset of Python
that codegen/subset.py enforces. It does no I/O and names no agent. From outside it takes only the
agents' tables and JSON text (`from_json`, `to_json`), which each language's runtime supplies.

The entry points are `parse_payload`, `render_answer`, `answer_problem`, `salvage_event` and `render_failure`.
`combine`, `outcome` and `revise` serve the dispatcher alone, so the other SDKs leave them out.
"""
