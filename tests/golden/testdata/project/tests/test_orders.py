def run_test_orders(app):
    open(app)
    seed(app)
    start(app)
    poll(app)
    stop(app)
