"""The train, refresh and evaluate pipelines, from mined datasets to models and scores."""
