"""The files that hold secrets, and telling whether a path is one."""

from __future__ import annotations

import os

from hookonce import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Lines of a .gitignore, without brackets or escapes. Those that start with `**/` hold wherever a system, or a variable
# such as XDG_CONFIG_HOME, puts that folder. A folder called .env is a virtual environment.
KEYS = """
    *.env .env.* !.env/ *.pem *.key *.p12 *.pfx *.jks *.keystore *.ppk id_rsa* id_dsa* id_ecdsa* id_ed25519*
    ~/.ssh/* ~/.gnupg/* **/AppData/Roaming/gnupg/* **/sops/age/keys.txt
"""
TOOL_LOGINS = """
    .netrc _netrc .pgpass pgpass.conf ~/.my.cnf .mylogin.cnf .git-credentials ~/.config/git/credentials
    ~/.config/gh/hosts.yml **/GitHub?CLI/hosts.yml **/glab-cli/config.yml ~/.config/hub
    .pypirc **/pypoetry/auth.toml ~/.npmrc ~/.yarnrc.yml ~/.cargo/credentials ~/.cargo/credentials.toml
    ~/.gem/credentials ~/.local/share/gem/credentials ~/.composer/auth.json ~/.config/composer/auth.json
    **/AppData/Roaming/Composer/auth.json ~/.m2/settings.xml ~/.m2/settings-security.xml ~/.gradle/gradle.properties
    credentials.tfrc.json .terraformrc terraform.rc .tofurc tofu.rc ~/.pulumi/credentials.json .vault-token
    ~/.aws/* .s3cfg ~/.boto application_default_credentials.json **/gcloud/credentials.db **/gcloud/access_tokens.db
    **/gcloud/legacy_credentials/* ~/.azure/msal_token_cache.* ~/.azure/accessTokens.json
    ~/.azure/service_principal_entries.* **/doctl/config.yaml ~/.fly/config.yml **/com.vercel.cli/**/auth.json
    **/.wrangler/config/default.toml **/configstore/firebase-tools.json rclone.conf .databrickscfg
    ~/.kube/config ~/.docker/config.json **/containers/auth.json **/helm/registry/config.json
    **/huggingface/token **/huggingface/stored_tokens ~/.kaggle/kaggle.json
"""
AGENT_LOGINS = """
    .credentials.json **/.codex*/auth.json oauth_creds.json gemini-credentials.json mcp-oauth-tokens*.json
    ~/.copilot/config.json **/github-copilot/apps.json **/github-copilot/hosts.json
    ~/.cursor/auth.json ~/.config/cursor/auth.json **/AppData/Roaming/Cursor/auth.json
    **/share/opencode/auth.json **/share/opencode/mcp-auth.json **/share/kilo/auth.json **/share/amp/secrets.json
    ~/.cline/data/secrets.json ~/.cline/data/settings/providers.json ~/.continue/auth.json ~/.factory/auth.*
    ~/.pi/agent/auth.json ~/.pi/agent/oauth.json ~/.pi/agent/mcp-auth.json ~/.grok/auth.json ~/.hermes/auth.json
    **/devin/credentials.toml
"""
NO_SECRETS = """
    !*.example !*.sample !*.template !*.dist !*.tmpl !*.tpl !*.j2 !.env.defaults !.env.schema !.env.d.ts
    !.env.example.* !.env.sample.* !.env.template.* !.env.*-example !.env.*-sample !.env.*-template
    !example.env !sample.env !template.env !*.example.env !*.sample.env !*.template.env !*-example.env !*-sample.env
    !*.pub !*.pub.pem !public.pem !public.key !public?key.pem !pubkey.pem !cert.pem !cacert.pem !*chain.pem
    !~/.ssh/config !~/.ssh/known_hosts !~/.aws/config
"""
LINES = (KEYS + TOOL_LOGINS + AGENT_LOGINS + NO_SECRETS).split()
PLAIN_TEXT = "\n".join(LINES).casefold().translate(str.maketrans("!~*?/", "     "))
PIECES_BY_LINE = list(zip(LINES, map(str.split, PLAIN_TEXT.split("\n"))))


class SecretFiles:
    """Compiling every line would cost each call more than all else, so a path meets only those that it may match."""

    def __init__(self, root: str, protected: Sequence[str], allowed: Sequence[str]) -> None:
        self._root = root
        self._own_lines = [*protected, *("!" + pattern for pattern in allowed)]
        self._protects_more = bool(protected)
        self._compiled: dict[tuple[str, ...], paths.Patterns] = {}
        if self._own_lines:
            paths.Patterns(self._own_lines, root)  # a malformed one is an error at every call

    def include(self, path: str, folder: str) -> bool:
        """A folder of nothing but secrets is one too: `tar c ~/.ssh`."""
        real = paths.resolve(path, folder)
        lines = _lines_that_may_match(f"{folder}/{path}/{real}".casefold())
        if not self._protects_more and all(line.startswith("!") for line in lines):
            return False
        if lines not in self._compiled:
            self._compiled[lines] = paths.Patterns([*lines, *self._own_lines], self._root)
        patterns = self._compiled[lines]
        if patterns.matches(path, folder):
            return True
        return (paths.is_foreign(real) or os.path.isdir(real)) and patterns.matches(path + "/any", folder)


def _lines_that_may_match(text: str) -> tuple[str, ...]:
    """Those whose every piece of plain text is somewhere in this text."""
    likely = [(line, pieces) for line, pieces in PIECES_BY_LINE if pieces[-1] in text]
    return tuple(line for line, pieces in likely if all(piece in text for piece in pieces))
