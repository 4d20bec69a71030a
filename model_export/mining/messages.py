"""Whether a commit message describes a bug fix."""

import re


def _compile_words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives.split())})\b".replace("~", " "), re.IGNORECASE)


_CONVENTIONAL = re.compile(r"(\w+)(?:\(([^)]*)\))?!?: ")
_FIX_TYPES = {"fix", "bugfix", "hotfix", "bug"}
_OTHER_TYPES = {"feat", "feature", "chore", "docs", "doc", "style", "refactor", "perf", "revert"}
_MERGE = re.compile(r"Merged? (?:pull request|branch|remote|in |tag|commit|PR )", re.IGNORECASE)
_TRACKER_KEY = re.compile(r"\b[A-Z][A-Z0-9]+-\d+\b")
_FIX = _compile_words(
    r"""fix(?:e[sd]|ing|up)? (?:bug|hot|quick)-?fix(?:e[sd])? bug(?:s|gy|zilla)? defects?
    regressions? correct(?:s|ed|ion|ions|ing)? repair(?:s|ed)? work-?arounds?
    work~around solve[sd]?"""
)
_SYMPTOM = _compile_words(
    r"""crash\w* segfault\w* npes? null-?pointer\w* \w+Exception~(?:when|in|on|if|for|while|from)
    leak(?:s|ed|ing)? deadlock\w* race hangs? hanging infinite~(?:loop|recursion)
    (?:over|under)flows? corrupt\w* off.by.one use.after.free double.free uninitiali[sz]ed panics?
    incorrect(?:ly)? wrong(?:ly)? broken? breaks erroneous(?:ly)? fails failing failures? properly
    correctly (?:does|did|was|is|were|are|would|could|ca|wo)~?n[o']?t cannot not~(?:being|working)
    accidental(?:ly)? mistake\w* prevents? out.of.bounds missing forgot(?:ten)? bogus"""
)
# In a tracker's title, these too describe what went wrong.
_REPORT = _compile_words(
    r"""should must when if not no errors? \w*exceptions? throws? thrown missing invalid null
    ignore[sd] fail\w* handl(?:e|es|ing) problems? issues? unable ensure causes? lost"""
)
_NEW_WORK = _compile_words(
    r"""add(?:s|ed|ing)? implement\w* support introduce\w* allow\w* improve\w* upgrad\w* updat\w*
    refactor\w* renam\w* remov\w* mov(?:e|ed|ing) clean\w* bump\w* new release\w* deprecat\w*
    simplif\w* optimi[sz]\w* prepar\w* migrat\w* replac\w* provide\w* create\w*"""
)
_COSMETIC = _compile_words(
    r"""typos? spelling misspell\w* grammar wording docs? \w*doc(?:s|strings?|umentation)? readme
    changelog comments? lint\w* flake8 pep-?8 pylint eslint ruff mypy checkstyle pmd findbugs
    spotbugs sonar\w* clippy typing type.(?:hints?|annotations?) code.?style style formatting
    indent\w* white.?spaces? warnings? licen[sc]e copyright cosmetic merge.conflicts?"""
)
_CLOSES = re.compile(
    r"\b(?:fix(?:e[sd])?|bug|resolves)\b:? *(?:issue |bug )?(?:#|gh-|[A-Z]+-|https?:\S+/)?\d+", re.I
)


def describes_fix(message: str) -> bool:
    subject, body = _split_message(message)
    if conventional := _CONVENTIONAL.match(subject):
        kind = conventional[1].lower()
        if kind in _FIX_TYPES:
            return not _COSMETIC.search(subject) and conventional[2] not in ("types", "deps")
        if kind in _OTHER_TYPES:
            return False
    if _COSMETIC.search(subject):
        return False
    if _FIX.search(subject) or _CLOSES.search(subject) or _CLOSES.search(body):
        return True
    if _NEW_WORK.search(subject):
        return bool(_SYMPTOM.search(message) and _FIX.search(body))
    if _SYMPTOM.search(subject) or (_FIX.search(body) and not _COSMETIC.search(body)):
        return True
    return bool(_TRACKER_KEY.search(subject) and _REPORT.search(subject)) or (
        len(_SYMPTOM.findall(body)) > 1
    )


def _split_message(message: str) -> tuple[str, str]:
    """Return subject and body. A merge's subject is its title plus its branch name."""
    subject, _, body = message.strip()[:2000].partition("\n")
    if _MERGE.match(subject):
        title, _, body = body.strip().partition("\n")
        branch = re.sub(r"[/_'-]", " ", subject.partition(" into ")[0])
        subject = title if _CONVENTIONAL.match(title) else f"{title} {branch}"
    return subject, body
