"""How each agent reads a hook's answer before a tool. Written from the agents' behaviour, not from our data."""

import json

CODEX_KEYS = {"hookSpecificOutput", "decision", "reason", "systemMessage"}
BRIDGED = ("pi", "cline", "opencode", "kilo", "amp", "hermes", "aider", "continue")


def _read(stdout):
    try:
        answer = json.loads(stdout)
    except ValueError:
        answer = {}
    return answer, answer.get("hookSpecificOutput", {})


def refuses(agent, stdout, stderr, code):
    answer, nested = _read(stdout)
    if "hookonce" in answer:
        return agent in BRIDGED and answer.get("action") in ("block", "halt")
    nested_deny = nested.get("permissionDecision") == "deny"
    top_block = answer.get("decision") == "block"
    codex_deny = (nested_deny and nested.get("permissionDecisionReason")) or (top_block and answer.get("reason"))
    return bool(
        {
            "claude-code": code == 2 or (answer.get("decision") != "deny" and (nested_deny or top_block)),
            "codex": stderr.strip() if code == 2 else code == 0 and codex_deny and answer.keys() <= CODEX_KEYS,
            "gemini-cli": answer.get("decision") in ("deny", "block") if answer else code == 2 and stderr,
            "copilot": code not in (0, 2) or answer.get("permissionDecision") == "deny",  # 2 is not enough for 1.0.60
            "cline": answer.get("cancel") is True,
            "hermes": answer.get("action") == "block" or top_block,
            "cursor": code == 2 or answer.get("permission") == "deny",
            "windsurf": code == 2,
            "devin": code == 2 or nested_deny or top_block,
            "pi": code == 2 or (code == 0 and (nested_deny or top_block)),
            "continue": code == 2 or nested_deny or top_block,
            "qwen-code": stderr.strip() if code == 2 else nested_deny or top_block or answer.get("continue") is False,
            "grok": code == 2 or nested_deny or top_block,
            "droid": code == 2 or nested_deny,
            "mistral-vibe": code == 0 and answer.get("decision") == "deny",
            "kimi-code": code == 2 or (code == 0 and nested_deny),
            "goose": code == 2 or top_block,
            "openhands": code == 2 or answer.get("decision") == "deny",
            "junie": code == 2 or (code == 0 and answer.get("decision") in ("block", "deny")),
            "crush": code in (2, 49) or (code == 0 and (nested_deny if nested else answer.get("decision") == "deny")),
            "kiro": code == 2,
            "antigravity": answer.get("decision") == "deny",
            "auggie": code == 2 or (code == 0 and nested_deny),
        }[agent]
    )


def grants(agent, stdout):
    answer, nested = _read(stdout)
    if "hookonce" in answer:
        return answer.get("action") == "skip_prompt"
    decision = nested.get("decision")
    if "allow" in (answer.get("behavior"), decision.get("behavior") if isinstance(decision, dict) else None):
        return True
    allows = "allow" in (nested.get("permissionDecision"), answer.get("permissionDecision"), answer.get("permission"))
    if answer.get("decision") == {"crush": "allow", "antigravity": "auto_approve"}.get(agent, ""):
        return True
    return agent != "codex" and (allows or answer.get("decision") == "approve")


def keeps_working(stdout, code):
    """Under any agent."""
    answer, nested = _read(stdout)
    if "hookonce" in answer:
        return answer.get("action") == "keep_working"
    prompts = answer.keys() & {"reason", "followup_message", "message"}
    return code == 2 or bool(prompts) or "additionalContext" in nested


AGENTS = "claude-code codex gemini-cli copilot cline hermes cursor windsurf devin pi continue".split()  # noqa: SIM905
AGENTS += ["qwen-code", "grok", "droid", "mistral-vibe", "kimi-code", "goose", "openhands"]
AGENTS += ["junie", "crush", "kiro", "antigravity", "auggie"]
# Mistral Vibe drops an answer with any exit code but 0, and Antigravity knows only `deny`. Their payloads tell them.
OBEY_UNKNOWN_BLOCK = [agent for agent in AGENTS if agent not in ("mistral-vibe", "antigravity")]
