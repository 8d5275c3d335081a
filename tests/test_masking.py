"""What `secrets` masks in output, and that the mask is never written over a value."""

import pytest

from hookonce import parse
from hookonce.hooks import secrets
from hookonce.hooks._masking import masked
from tests.made_up_tokens import FORMS, tokens_of

GITHUB, VALUE, HEX, KEY_LINE = (tokens_of(form, 1)[0] for form in ("ghp_<b36>", "<b24>", "<h32>", "<s64>"))
# Joined here, so that no scanner takes this file for a leak.
BEGIN, END = "-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----"
SETTINGS = f'DEBUG = True\nSECRET_KEY = "{VALUE}"\n'
AS_SEEN = 'DEBUG = False\nSECRET_KEY = "[masked]"\n'


@pytest.mark.parametrize("form", FORMS)
def test_tokens_are_masked_in_their_issuers_forms(form):
    for token in tokens_of(form, 10):
        shown = masked(f'{{"note": "see\\n{token}"}} and {token}.')
        assert token[-12:] not in shown
        assert shown.count("[masked]") == 2


@pytest.mark.parametrize("secret", [VALUE, HEX, "hunter2hunter2"], ids=["letters", "hex", "typed"])
@pytest.mark.parametrize(
    "text",
    [
        "PGPASSWORD={} psql -h db",
        "SECRET_KEY_BASE={}",
        "aws_secret_access_key = {}",
        '{{"client_id": "shop", "client_secret": "{}", "scope": "read"}}',
        '{{\\"client_secret\\": \\"{}\\"}}',
        "  SHOP_API_TOKEN: {}\r\n  PORT: 80",
        ".env:3:export DB_PASSWORD='{}'",
        "MYSQL_PWD={}\nHOME=/home/dev",
        "const apiKey = '{}';",
        'password := "{}"',
        "'password' => '{}',",
        "mysql --password={} shop",
        "X-Api-Key: {}",
        "https://example.com/?access_token={}&page=2",
        "Server=db;Password={};Encrypt=true",
        "postgres://app:{}@db/app",
        "<password>{}</password>",
    ],
)
def test_a_value_is_masked_by_its_name(text, secret):
    assert masked(text.format(secret)) == text.format("[masked]")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("DB_PASSWORD={}", "correct-horse"),
        ("POSTGRES_PASSWORD: {}", "correct-horse"),
        ("AWS_SECRET_ACCESS_KEY={}", "/" + KEY_LINE[:39].replace("/", "a")),
        ("Authorization: Bearer {}", "a1" * 16),
        ("Settings(api_key={}, debug=False)", HEX),
        ("Authorization: Basic {}", VALUE),
        ('{{"auth": "{}"}}', VALUE),
        ("a\n{}\nb", f"{BEGIN}\n{KEY_LINE}\n{KEY_LINE[:9]}==\n{END}"),
        ("a\n{}\nb", f"{BEGIN}\r\nProc-Type: 4,ENCRYPTED\r\n\r\n{KEY_LINE}\r\n{END}"),
        ('"private_key": "{}\\n",', f"{BEGIN}\\n{KEY_LINE}\\n{KEY_LINE}\\n{END}"),
        ("     1\t{}\n     4\tb", f"{BEGIN}\n     2\t{KEY_LINE}\n     3\t{END}"),
        ("{}\n(cut off)", f"{BEGIN}\n{KEY_LINE}\n{KEY_LINE}"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_other_secrets_are_masked(text, secret):
    assert masked(text.format(secret)) == text.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "Config(SECRET_KEY=secret_key,DEBUG=False)",
        "Config(\n    SECRET_KEY=secret_key,\n    API_TOKEN=settings.token\n)",
        f"uses: docker://node:20@sha256:{HEX * 2}",
        f'HEADER = "{BEGIN}"\nFOOTER = "{END}"\nDIGEST = "{KEY_LINE}"\nprint(HEADER)',
        f'if line == "{BEGIN}":\n    return digest("{KEY_LINE}")\nmore = 1',
        f'HEADER = "{BEGIN}"\n# see {"ALongCamelCaseNameWithManyWordsInside" * 2}\n',
        "password = read_password()",
        'TOKEN=os.environ["TOKEN"]',
        "API_KEY=${API_KEY:-} TOKEN=$(cat token) PASSWORD=your-password-here",
        "API_TOKEN: ${{ secrets.API_TOKEN }}",
        "MAX_TOKENS=100000000",
        "OLDPWD=/home/dev/project1 SECRET_KEY=/run/secrets/app_key1",
        "password: Base64String;",
        "secret_key: SecretStr",
        'token: "punctuation.h1.marker"',
        'INVALID_TOKEN = "Invalid token 1"',
        'METADATA_TOKEN = "x-aws-ec2-metadata-token"',
        "exports.isNotClosingBraceToken = isNotClosingBraceToken;",
        'var A_TOKEN="x-amz-security-token",ENV_SECRET="AWS_SECRET_ACCESS_KEY";',
        "const fetchWithAuth = x509Authentication ? a : b; exports.TOKEN=exports.HEX=void 0",
        "SERVER_AUTH = '1.3.6.1.5.5.7.3.1'",
        "postgres://app:${PASSWORD}@db http://localhost:8000/a@b https://user:password@example.com",
        "sk-learn-compatible-estimators npm_config_user_agent_override_value ghp_" + "x" * 36,
        "task-3d0d9de0a151aee996b92b85e9e6015a36a27547",
        "commit 3d0d9de0a151aee996b92b85e9e6015a36a27547",
    ],
    ids=lambda text: text[:30].replace(BEGIN[:8], ""),
)
def test_ordinary_text_is_unchanged(text):
    assert masked(text) == text


def test_output_is_masked_wherever_the_agent_allows_it(ready):
    results = ready("secrets").output(f"token {GITHUB} end")
    able = [each for each in results if each.event.can("replace_output")]
    assert len(able) >= 5
    assert {(each.action, each.output) for each in able} == {("replace_output", "token [masked] end")}
    assert all(GITHUB not in each.stdout + each.stderr for each in results)
    assert all(each.asked == "replace_output" for each in results if each not in able and each.event.output.text)


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "settings.py").write_text(SETTINGS)
    return tmp_path / "settings.py"


def test_the_mask_is_not_written_over_a_value(ready, settings):
    assert masked(SETTINGS) == AS_SEEN.replace("False", "True")
    hook = ready("secrets")
    hook.write("settings.py", AS_SEEN).expect("block", saying="would be lost")
    hook.write("settings.py", AS_SEEN.replace("SECRET_KEY", "RENAMED")).expect("block")
    hook.write("settings.py", SETTINGS.replace("True", "False")).expect("approve")
    ready("secrets", "--no-mask").write("settings.py", AS_SEEN).expect("approve")


@pytest.mark.parametrize(
    ("start", "action"),
    [("cat > settings.py", "block"), ("cd . && tee settings.py", "block"), ("cat >> settings.py", "approve")],
)
def test_nor_by_a_shell_command(ready, settings, start, action):
    ready("secrets", agents="claude-code").shell(f"{start} <<'END'\n{AS_SEEN}END").expect(action)


@pytest.mark.parametrize(
    ("tool", "arguments", "is_stopped"),
    [
        ("Edit", {"old_string": masked(SETTINGS), "new_string": AS_SEEN}, True),
        ("Edit", {"old_string": "DEBUG = True", "new_string": "# Logs show [masked].\nDEBUG = True"}, False),
        ("mcp__files__write_file", {"content": AS_SEEN}, True),
    ],
)
def test_nor_by_other_tools(settings, tool, arguments, is_stopped):
    call = {"tool_name": tool, "tool_input": {"file_path": str(settings), **arguments}, "cwd": str(settings.parent)}
    assert (secrets.handle(parse(call), secrets.OPTIONS) is not None) == is_stopped


def test_the_word_itself_may_be_written(ready, settings):
    hook = ready("secrets")
    hook.write("new.md", "Logs show [masked].").expect("approve")
    (settings.parent / "old.md").write_text("No secret is here.")
    hook.write("old.md", "Logs show [masked].").expect("approve")
    settings.write_text(SETTINGS + "# Logs show [masked].\n")
    hook.write("settings.py", "# Logs show [masked].\n").expect("approve")


def test_a_form_of_ones_own_is_not_written_over_either(ready, settings):
    settings.write_text("id = acme-123")
    ready("secrets", "--mask", r"acme-\d+").write("settings.py", "id = [masked]").expect("block")
