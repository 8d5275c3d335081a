"""The plain text that each form of secret has. It tells, without the slow import of `re`, that a text has none."""

from __future__ import annotations

# fmt: off
# What follows each of the prefixes that issuers give their tokens.
TOKEN_PREFIXES = {
    r"[A-Z0-9]{16}\b": "AKIA ASIA",
    r"[A-Za-z0-9]{24,}":
        "ghp_ gho_ ghu_ ghr_ npm_ hf_ gsk_ r8_ xai- pplx- sk_live_ sk_test_ rk_live_ rk_test_ sk_org_ shpat_ shpca_ "
        "shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_ sbp_ lin_api_ ntn_ nfp_ vcp_ pul- rubygems_ sntryu_ NRAK- "
        "AGE-SECRET-KEY-1 dp.pt. dp.ct. dp.sa.",
    r"[0-9a-f]{32}\b": "dapi",
    r"[\w-]{20,}(?:\.[\w-]+)*":
        "ghs_ github_pat_ glpat- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- gloas- glsoat- glagent- sk- pypi- "
        "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- AIza GOCSPX- ya29. dckr_pat_ dckr_oat_ hvs. hvb. hvr. nvapi- "
        "sb_secret_ figd_ glsa_ pscale_tkn_ pscale_pw_ tskey- tvly- pcsk_ lsv2_ HRKU- PMAK- SG.",
    r"[\w+/-]{30,}=*": "ABSK ATATT whsec_ sntrys_ glc_ ops_eyJ fm2_",
}
# Each is tried only on a text that has its clue. What the group `keep` matches stays.
FORMS = [
    ("eyJ", r"eyJ(?<!(?<!\\)[\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}"),
    # After the `@` of a container image comes its digest.
    ("://", r"(?P<keep>://[^\s:/@\"'`]{0,100}:)[^\s/@\"'`]{3,200}(?=@(?!sha\d+:))"),
    ("Bearer ", r"(?P<keep>Bearer )(?=[\w.~+/-]{0,60}[0-9])[\w.~+/-]{20,}=*"),
    ("uthorization", r"(?P<keep>uthorization[\"']?: ?[\"']?(?:Basic|[Tt]oken) )(?=\w{0,60}[0-9A-Z])[\w+/-]{16,}=*"),
    (".atlasv1.", r"(?P<keep>\.atlasv1\.)[\w-]{40,}"),
    ("hooks.slack.com/", r"(?P<keep>hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/)\w{20,}"),
    ("/api/webhooks/", r"(?P<keep>/api/webhooks/\d{17,20}/)[\w-]{60,}"),
    (":AA", r"(?P<keep>:)(?<=\d{8}:)AA[\w-]{33}(?![\w-])"),
    ("<password>", r"(?P<keep><password>)[^\s<]{6,200}(?=</password>)"),
]

# What stands before a secret on a command line. The group `keep` stays.
ARGUMENT = r"""(?!"?\$)(?:"[^"]*"|'[^']*'|[^\s"';&|`-][^\s;&|`]*)"""
ARGUMENT_FORMS = [
    *((clue, rf"(?P<keep>(?<!\S)-[a-z-]{{0,30}}{clue}[ =]){ARGUMENT}")
      for clue in ("-password", "-passphrase", "-token", "-secret", "-api-key")),
    *((clue, rf"(?P<keep>{clue}[\"']?[\w.@-]{{1,100}}:)(?!\d+\b)[^\s\"'`]+") for clue in (" -u ", " --user ")),
    *((clue, rf"(?P<keep>{clue}[^\n;&|]{{0,200}}? -p){ARGUMENT}") for clue in ("mysql", "mariadb")),
    *((clue, rf"(?P<keep>{clue}[^\n;&|]{{0,200}}? -p ?){ARGUMENT}") for clue in ("sshpass", " login ", "mongo")),
    ("redis-cli", rf"(?P<keep>redis-cli[^\n;&|]{{0,200}}? -a ){ARGUMENT}"),
    (" PASSWORD ", r"(?P<keep> PASSWORD )'[^']*'"),
    (" IDENTIFIED BY ", r"(?P<keep> IDENTIFIED BY )'[^']*'"),
]
# fmt: on
ENDS_OF_NAMES = ("password", "passwd", "passphrase", "pass", "_pwd", "secret", "base", "token", "auth", "key", "data")
AROUND_A_SIGN = {ord(":"): "=", **dict.fromkeys(map(ord, "\\\"'] \t"))}
CLUES = [*" ".join(TOKEN_PREFIXES.values()).split(), *dict(FORMS), *dict(ARGUMENT_FORMS), "PRIVATE KEY"]


def may_hold_secret(text: str) -> bool:
    if any(map(text.__contains__, CLUES)):
        return True
    names = text.lower().translate(AROUND_A_SIGN).split("=")[:-1] if "=" in text or ":" in text else []
    return any(name.endswith(ENDS_OF_NAMES) for name in names)
