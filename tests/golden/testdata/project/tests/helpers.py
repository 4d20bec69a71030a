def run_helpers(app):
    open(app)
    seed(app)
    start(app)
    poll(app)
    stop(app)
