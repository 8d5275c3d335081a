"""Made-up tokens in their issuers' forms. `<b36>` stands for 36 random characters of the alphabet `b`."""

from __future__ import annotations

import random
import re
import string

BASE62 = string.ascii_letters + string.digits
ALPHABETS = {
    "b": BASE62,
    "u": BASE62 + "-_",
    "s": BASE62 + "+/",
    "h": "0123456789abcdef",
    "d": string.digits,
    "c": string.ascii_uppercase + "234567",
    "l": string.ascii_letters,
}
FORMS = """
    AKIA<c16> ASIA<c16> ABSK<s108>= ghp_<b36> gho_<b36> ghu_<b36> ghs_<b36> ghr_<b76> github_pat_<b22>_<b59>
    glpat-<u20> glpat-<u43>.01.<h9> gldt-<u20> glrt-<u20> glcbt-<h2>_<u20> glptt-<h40> gloas-<h64> glagent-<u50>
    xoxb-<d13>-<d13>-<b24> xoxp-<d13>-<d13>-<d13>-<h32> xapp-1-A<c10>-<d13>-<h64> xoxe-1-<b146>
    https://hooks.slack.com/services/T<c10>/B<c10>/<b24> https://discord.com/api/webhooks/<d19>/<u68> <d10>:AA<u33>
    sk_live_<b99> sk_test_<b24> rk_live_<b99> whsec_<b32> sk-<b48> sk-proj-<u156> sk-svcacct-<u156>
    sk-ant-api03-<u93>AA sk-ant-oat01-<u93>AA sk-or-v1-<h64> sk-<h32> AIza<u35> GOCSPX-<u28> ya29.<u160>
    npm_<b36> pypi-AgEIcHlwaS5vcmc<u120> rubygems_<h48> hf_<l34> gsk_<b52> xai-<b80> pplx-<b48> r8_<b37> nvapi-<u64>
    dop_v1_<h64> dckr_pat_<u27> dckr_oat_<u32> hvs.<u90> hvb.<u130> <b14>.atlasv1.<b67> SG.<u22>.<u43> shpat_<h32>
    sntrys_<s130>_<s43> sntryu_<h64> sbp_<h40> sb_secret_<u31> lin_api_<b40> ntn_<d11><b35> figd_<u40> dapi<h32>
    glsa_<b32>_<h8> glc_<s120>= pscale_tkn_<u43> pscale_pw_<u43> pul-<h40> dp.pt.<b43> tskey-auth-<b17>-<b33>
    AGE-SECRET-KEY-1<c58> ATATT3<u177>=<h8> PMAK-<h24>-<h34> nfp_<b36> NRAK-<c27> lsv2_pt_<h32>_<h10> tvly-<b32>
    eyJ<u33>.eyJ<u120>.<u43> aws_secret_access_key=<s40> AccountKey=<s86>== //registry.example/:_authToken=<b40>
""".split()  # noqa: SIM905


def tokens_of(form: str, count: int) -> list[str]:
    choices = random.Random(form).choices

    def filled(part: re.Match[str]) -> str:
        return "".join(choices(ALPHABETS[part[1]], k=int(part[2])))

    return [re.sub(r"<(\w)(\d+)>", filled, form) for _ in range(count)]
