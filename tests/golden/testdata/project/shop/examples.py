def run_examples(app):
    open(app)
    seed(app)
    start(app)
    poll(app)
    stop(app)
