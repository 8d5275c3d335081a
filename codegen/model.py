"""The format of tools.toml and agents/*.toml. This is its reference: every key is described here, and
those of `[config]`, `[form]`, `[start]` and `[transcript]` in config_model.py and so on.

A *path* is dotted keys into the payload. `*` takes each item of a list, and JSON inside a string is entered.
A *pattern* maps paths to tests, all of which must pass: `true` (present), `false` (absent or null), or a
list of values, where `*` at either end of a text stands for any text. Where a list is expected, one item
may stand alone.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal, Optional, Union

from pydantic import Field

from codegen.config_model import Config
from codegen.form_model import Form
from codegen.model_base import Pattern, Several, Table
from codegen.start_model import Start
from codegen.transcript_model import Transcript

Variable = Annotated[str, Field(pattern=r"^\$\w+$")]
Shell = Literal["sh", "powershell", "cmd"]
CommonKey = Literal[
    "command", "file_path", "content", "old_string", "new_string", "patch", "pattern", "path", "url", "query",
    "destination",
]  # fmt: skip
FieldName = Literal[
    "nativeEvent", "sessionId", "cwd", "projectDir", "transcriptPath", "turnId", "model", "agentId", "nativeTool",
    "mcpServer", "mcpTool", "toolUseId", "parentToolUseId", "input", "output", "error", "prompt", "reply",
    "message", "reason", "stopHookActive",
]  # fmt: skip
Slot = Literal[
    "approve", "block", "modify", "context", "ask", "skip_prompt", "replace_output", "keep_working", "halt",
    "notice",
]  # fmt: skip


class Listing(Table):
    """One agent in tools.toml."""

    name: str
    status: Literal["supported", "planned"]
    homepage: str
    docs: Optional[str] = None


class Template(Table):
    """How one answer is written.

    It may use `$message`, `$context`, `$notice`, `$input` (the whole native arguments), `$output` (the
    replacement), `$original` (the result's text), `$result` and `$event` (the native event's name).
    """

    when: Pattern = {}
    """Tested on the event in its wire form."""
    stdout: Optional[dict[str, Any]] = None
    stderr: Optional[str] = None
    exit: Annotated[int, Field(ge=0, le=255)] = 0
    result: dict[str, Any] = {}
    """Merged into the tool's own result, to give `$result`."""
    alone: bool = False
    """The agent drops a context that comes beside this answer, so it is added to the message instead."""


class Wrapper(Table):
    """Where a tool that calls MCP tools has the server, the tool and its arguments."""

    server: str
    tool: str
    input: str


class Tool(Table):
    when: Pattern = {}
    """Tested on the arguments."""
    tool: Optional[str] = None
    """The common name. Without one, the name and the arguments stay as sent."""
    args: dict[CommonKey, Several[str]] = {}
    """Paths into the arguments, for each common key that is spelled otherwise. "" is the bare value."""
    shell: Optional[Shell] = None
    cwd: Several[str] = []
    """The argument that says where the command runs."""
    command_list: bool = False
    """A list holds several commands. Otherwise it is one argv."""
    takes_text: bool = False
    """Changed arguments may go back as bare text."""
    modifiable: Optional[list[str]] = None
    """The only native keys whose change the agent honours."""
    wraps: Optional[Wrapper] = None


class ImpliedCall(Table):
    """For an event that names no tool: which it is, and each argument's path if they are not in one object."""

    tool: str
    args: Optional[dict[str, str]] = None


class Event(Table):
    when: Pattern = {}
    """Tested on the payload."""
    event: str
    answers: dict[Slot, Several[str]] = {}
    """For each answer that the agent honours, templates by name. The first whose `when` matches is used."""
    reason: Optional[str] = None
    fields: dict[FieldName, Several[str]] = {}
    call: Optional[ImpliedCall] = None
    plain_output: bool = False
    """The result is text here, though the dialect's are `packed`."""


class Output(Table):
    packed: bool = False
    """The result is JSON inside a string."""
    text: Several[str] = []
    """Paths into the result. All their texts are joined."""
    exit_code: Several[str] = []
    exit_code_in: Annotated[str, Field(pattern="^$|^[^#]+#[^#]*$")] = ""
    """Where the result's text has the exit code, with `#` for the number."""
    failed: list[Pattern] = []
    """Payloads of failed calls that have no `error`."""


class McpForm(Table):
    """How an MCP tool is named: prefix, server, separator, tool."""

    prefix: str = ""
    separator: str = ""


class ContextLimit(Table):
    characters: int
    beyond: str
    """What the agent does with a longer one."""


class Relabel(Table):
    """With this variable set to the agent's id, payloads of these dialects count as this one."""

    variable: str
    dialects: list[str]


class Store(Table):
    """A transcript in `subfolder` is the agent's own if that lies in `folder`, or if `session` is the payload's."""

    subfolder: Annotated[str, Field(pattern="^/.+/$")]
    folder: Variable
    session: Variable


class Imitated(Table):
    """Others send this dialect's shape. With a mark of theirs, and no proof from here, the caller is `unknown`."""

    genuine: list[Pattern] = []
    """Payloads that are the agent's own, whatever else they have."""
    store: Optional[Store] = None
    names: list[str] = []
    """What the agent may call itself in a key that names a client, as in a pattern."""


class OtherSenders(Table):
    """The marks of a sender that only imitates a dialect. Texts are as in a pattern.

    Where no sign holds, a command or a file that the dialect would not read is a mark too.
    """

    payloads: list[Pattern] = []
    keys: list[str] = []
    """Top-level keys whose text or object names a client."""
    folders: list[str] = []
    """Where programs keep their transcripts."""
    scratch: list[str] = []
    """Among those, where a test keeps one that it made up."""


class ShellSign(Table):
    """The agent runs `shell` if the first of `variables` that is set has one of `values`, as in a pattern."""

    shell: Shell
    variables: Several[str]
    values: list[str]


class Reading(Table):
    """How the agent takes an output that is not one of its templates. Only `hookonce check` uses this."""

    when: Pattern
    """Tested on `event`, `nativeEvent`, `exit` (as text), `failed` (present unless it is 0), `stdout` and `stderr`
    (present unless blank), `json` and `stderrJson` (each stream, if it is JSON), and `lastJson` (an object that
    ends stdout, after other text)."""
    known_keys: Optional[list[str]] = None
    """The rule applies only if `json`, or an object in it, has another key than these."""
    means: Union[Slot, Literal["answer"]]
    """`approve` is no effect. With `answer`, the JSON at `text` is read by the templates."""
    text: Several[str] = ["stderr"]
    """Where the message, context or output is."""


class Dialect(Table):
    id: str
    evidence: Literal["run", "source", "docs"]
    version: Optional[str] = None
    wine: Optional[str] = None
    """The version of the Windows build that live/wine runs."""
    short_form: bool = False
    """No current agent was seen to send it."""
    extends: Several[str] = []
    """Earlier dialects, or those in agents/bases/, which no agent speaks as they are."""
    inherit: list[str] = []
    """The keys taken, each from the first of them that has it. Tables merge; anything else is replaced."""

    signs: list[Pattern] = []
    """Payloads that only this dialect sends."""
    fits: list[Pattern] = []
    """Payloads that it may send, though others may too."""
    needs_hint: bool = False
    """Its `fits` are so wide that they count only where HOOKONCE_CALLER names its agent, as its own entry does."""
    relabels: Optional[Relabel] = None
    imitated: Optional[Imitated] = None

    unreadable: dict[str, Pattern] = {}
    """Payloads that hide what a hook must see, by the cause to give. `parse` fails, and `on_error` applies."""
    nameless: dict[str, Pattern] = {}
    """Native events by their fields, tried in order when the payload names none."""
    fields: dict[FieldName, Several[str]] = {}
    """Paths into the payload. The first that has a value is used. `projectDir` may read a `$VARIABLE`."""
    output: Output = Output()
    subagent: list[Pattern] = []
    main_agent: list[Pattern] = []
    """Payloads that are no subagent's, unless `subagent` matches."""
    transcript_names_session: bool = False
    """A transcript whose file name lacks the session's id is a subagent's."""
    prompt_preamble: list[str] = []
    """The tags around text that the agent puts before the person's prompt."""
    prompt_wrapper: list[str] = []
    """The tags that the agent puts around the prompt itself. The first is given up to its attributes."""

    tools: dict[str, Several[Tool]] = {}
    """By native name. The first whose `when` matches is used."""
    mcp: list[McpForm] = []
    mcp_arguments: str = ""
    """The key that holds an MCP tool's own arguments, where the agent wraps them."""
    windows_shell: Shell = "sh"
    """What runs a command in a Windows folder, unless the tool says."""
    windows_shell_signs: list[ShellSign] = []
    """The first that holds in the hook's environment outranks `windows_shell`."""
    path_prefix: str = ""
    """A prefix that the agent's tools may drop from a path. `files` has both spellings."""
    path_spaces: str = ""
    """Characters in a path that they may take for a plain space. Likewise."""
    not_arguments: list[str] = []
    """Keys that stand among the arguments and are none."""

    events: dict[str, Several[Event]]
    """By native name. The first whose `when` matches is used."""
    answers: dict[Literal["approve", "notice"], Several[str]] = {}
    """For every event, unless it says otherwise. Without a template, approve is silence."""
    templates: dict[str, Template] = {}
    context_limit: Optional[ContextLimit] = None
    reading: list[Reading] = []
    """The first that matches is used, and otherwise the templates, whatever the exit code. With none at all,
    `hookonce check` says that it does not know what a failure or stray text means."""
    timeout: Annotated[int, Field(ge=1)] = 30
    """The seconds that the agent waits for a hook whose entry names no limit. Leave it out if that is not known."""


class Scripts(Table):
    """Hook files, named after their events, for a form of the agent that loads no bridge: `EVENT` and `EVENT.ps1`."""

    name: str
    """That form's, for messages."""
    dialect: str
    project: str
    user: str
    seconds: int
    """What the hooks of an event get together."""
    refusal_stdout: str
    """What a file prints at a gate when the launcher gives no answer."""
    event_key: str
    """Where that form's payloads have the file's name."""
    bridged_key: str
    """A key that only the other form sends. It runs the files too, and there they stand aside for the bridge."""


class Bridge(Table):
    """What starts the dispatcher for an agent that has no hook commands, or whose commands can do less.

    `sync` writes `files` into the folder.
    """

    dialect: str
    project: Optional[str] = None
    user: Optional[str] = None
    hook_list: str = "hookonce.json"
    """Where, in the folder, the first release listed the hooks."""
    files: dict[str, Several[str]] = {}
    """Each file's name in the folder, and the files of src/hookonce/_bridges that are joined to make it."""
    longest_timeout: Optional[int] = None
    """The seconds that the agent gives the bridge for all hooks of one event, if it sets a limit."""
    scripts: Optional[Scripts] = None
    launched: bool = False
    """The agent loads no plugin, and must be started by `hookonce launch`."""


class AgentFile(Table):
    variables: list[str] = []
    """Environment variables that the agent sets for its hooks."""
    quirks: list[str] = []
    """What a hook's author should know. It goes into the support table."""
    unlike_polyhook: list[str] = []
    """What polyhook's documentation claims for this agent, and it cannot do."""
    other_senders: OtherSenders = OtherSenders()
    """Only in agents/unknown.toml."""
    config: Config = Config()
    bridge: Optional[Bridge] = None
    form: Form = Form()
    start: Optional[Start] = None
    transcript: Optional[Transcript] = None
    dialect: Annotated[list[Dialect], Field(min_length=1)]
    """The usual one first."""

    def installed_dialect(self) -> Dialect:
        return next(each for each in self.dialect if self.bridge is None or each.id == self.bridge.dialect)
