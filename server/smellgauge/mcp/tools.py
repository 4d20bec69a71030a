"""The MCP tools. Their docstrings and parameter names are what an agent reads."""

from pathlib import Path

from msgspec.structs import asdict

from smellgauge.analysis.analyzer import STORED_BASELINE, Analyzer, BaselineSource
from smellgauge.analysis.extraction import summarize_proposal
from smellgauge.analysis.file_extraction import create_patch, plan_file_extraction
from smellgauge.analysis.gate import complete_check_report
from smellgauge.analysis.hotspots import rank_hotspots
from smellgauge.analysis.measurer import Measurer
from smellgauge.analysis.pipeline import Analysis
from smellgauge.analysis.warm_analyzer import WarmAnalyzer
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError
from smellgauge.languages import detect_language
from smellgauge.reporters.explanation_json import convert_explanation
from smellgauge.reporters.json import JsonObject, convert_finding, convert_report
from smellgauge.reporters.text import format_findings_summary, format_notice
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.system.workers import WorkerPool
from smellgauge.workspace.paths import format_path
from smellgauge.workspace.selection import resolve_path

_MAX_CACHE_ENTRIES = 100_000
_TEXT_ID = "check_text"


class Tools:
    def __init__(self, workspace: Path, pool: WorkerPool) -> None:
        self._workspace = workspace
        self._measurer = Measurer(cache=MemoryCache(_MAX_CACHE_ENTRIES), workers=pool)
        self._analyzer = WarmAnalyzer(self._measurer)

    def check_files(self, paths: list[str], include_baselined: bool = False) -> JsonObject:
        """Report the code smells in saved files or directories; "." is the whole workspace.

        Each finding has its position, the measured value, the limit to reach, advice and the lines
        that cause it. Findings that the team has accepted in a baseline are only counted, unless
        `include_baselined` is true.
        """
        selection = self._analyzer.select_paths(map(self._resolve_existing_path, paths))
        baseline = None if include_baselined else STORED_BASELINE
        return _convert_analysis(
            self._analyzer, self._analyzer.analyze_selection(selection, baseline)
        )

    def check_text(self, path: str, text: str) -> JsonObject:
        """Report the code smells that the file at `path` would have if its content were `text`.

        Use it to try an edit before saving it. The file need not exist; its extension selects the
        language, and its location the project's settings.
        """
        resolved, text = self._resolve_path(path), text.encode(errors="replace").decode()
        if resolved.is_dir() or not (language := detect_language(resolved.name)):
            raise SmellgaugeError(f"{path} is not a file in a language that smellgauge measures")
        try:
            analysis = self._analyzer.analyze_text(
                _TEXT_ID, text, language, resolved, [self._workspace]
            )
            return _convert_analysis(self._analyzer, analysis)
        finally:
            self._analyzer.remove_overlay(_TEXT_ID)

    def review_change(self, base: str = "HEAD") -> JsonObject:
        """Report what the current change made worse and better, as the CI gate would.

        The saved files are compared with the merge base of the git reference `base`. The default
        reviews uncommitted work; use a branch such as "origin/main" for a whole pull request.
        """
        analyzer = Analyzer(Options(), self._measurer)
        selection = analyzer.select_paths([self._workspace])
        return _convert_analysis(
            analyzer, analyzer.analyze_selection(selection, BaselineSource(base))
        )

    def explain_finding(self, path: str, line: int) -> JsonObject:
        """Explain the function or class at `line`: its findings with the lines that cause them,
        its metrics against every limit, and the risk that it will need a bug fix.
        """
        position = self._resolve_existing_path(path), line
        return convert_explanation(*self._analyzer.explain_position(*position))

    def rank_hotspots(self, path: str = ".", count: int = 10) -> JsonObject:
        """List the code under `path` that is most worth refactoring, worst first.

        The rank combines the risk of a bug fix with how often the file changes. Findings that are
        in the baseline are included.
        """
        selection = self._analyzer.select_paths([self._resolve_existing_path(path)])
        hotspots = rank_hotspots(self._analyzer.analyze_selection(selection))
        rows = [
            {
                "path": format_path(hotspot.location.path),
                "line": hotspot.location.line,
                "entity": hotspot.entity.qualified_name,
                "reason": hotspot.reason,
                "findings": list(map(convert_finding, hotspot.findings)),
            }
            for hotspot in hotspots[: max(count, 0)]
        ]
        return {"total": len(hotspots), "hotspots": rows}

    def propose_extraction(
        self, path: str, line: int, end_line: int | None = None, name: str | None = None
    ) -> JsonObject:
        """Propose an Extract Function for the function at `line`, or for `line` to `end_line`.

        For Python the reply has a `patch` for `git apply`, which is verified to keep the behaviour;
        `name` names the new function. For other languages it has the lines, inputs and outputs.
        If `is_cure` is false, apply it and ask again. An unsafe extraction gives an error.
        """
        resolved = self._resolve_existing_path(path)
        extraction, content, edited = plan_file_extraction(
            self._analyzer, resolved, line, end_line, name
        )
        reply: JsonObject = asdict(summarize_proposal(extraction.proposal))
        if extraction.rewrite and edited:
            patch = create_patch(resolved, content, edited).decode(errors="replace")
            reply |= {"name": extraction.rewrite.name, "patch": patch}
        return reply

    def _resolve_path(self, name: str) -> Path:
        if "\0" in name or not (path := (self._workspace / name).resolve()).is_relative_to(
            self._workspace
        ):
            raise SmellgaugeError(f"{name!r} is outside the workspace {self._workspace}")
        return path

    def _resolve_existing_path(self, name: str) -> Path:
        return resolve_path(self._resolve_path(name))


def _convert_analysis(analyzer: Analyzer, analysis: Analysis) -> JsonObject:
    """Omit the empty keys, and the list of tests and generated files, to keep the reply short."""
    analyzer.resolve_findings(analysis.files)
    report = complete_check_report(analysis, with_source_lines=False)
    details = {key: value for key, value in convert_report(report).items() if value}
    details.pop("left_out", None)
    warnings = [*report.warnings, *map(format_notice, report.invalid_suppressions)]
    return {
        "passed": not (report.is_failing or report.failed),
        "summary": format_findings_summary(report),
        "findings": [],
        **details,
        **({"warnings": list(dict.fromkeys(warnings))} if warnings else {}),
    }
