class Row:
    pass


class Record(Row):
    pass
