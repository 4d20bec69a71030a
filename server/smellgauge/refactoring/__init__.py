"""Extract Function: data-flow analysis, proposals and edits. Import it only on request."""
