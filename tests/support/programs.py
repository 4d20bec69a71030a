"""One small function, in every language."""

from textwrap import dedent

BRACED_BODY = """{
    %s total = 0;
    %s (%s) {
        if (item < 0 || item > limit) {
            continue;
        } else if (item == 7) {
            return total;
        } else {
            total = total + weigh(item);
        }
    }
    switch (total) {
        case 1: return 10;
        case 2: return 20;
        default: return total;
    }
}"""


def make_braced_function(signature, declare="int", loop="for", head="int item : items"):
    return f"{signature} {BRACED_BODY % (declare, loop, head)}"


FUNCTIONS = {
    "python": """
        def score(items, limit):
            total = 0
            for item in items:
                if item < 0 or item > limit:
                    continue
                elif item == 7:
                    return total
                else:
                    total = total + weigh(item)
            match total:
                case 1: return 10
                case 2: return 20
                case _: return total
    """,
    "go": """
        package p
        func score(items []int, limit int) int {
            total := 0
            for _, item := range items {
                if item < 0 || item > limit {
                    continue
                } else if item == 7 {
                    return total
                } else {
                    total = total + weigh(item)
                }
            }
            switch total {
                case 1: return 10
                case 2: return 20
                default: return total
            }
        }
    """,
    "java": f"class C {{ {make_braced_function('int score(int[] items, int limit)')} }}",
    "csharp": "class C {"
    + make_braced_function(
        "int score(int[] items, int limit)", loop="foreach", head="int item in items"
    )
    + "}",
    "c": make_braced_function(
        "int score(int *items, int limit)", head="int item; item = *items++;"
    ),
    "cpp": make_braced_function("int score(const std::vector<int> &items, int limit)"),
    "javascript": make_braced_function(
        "function score(items, limit)", "let", head="const item of items"
    ),
    "typescript": make_braced_function(
        "function score(items: number[], limit: number): number", "let", head="const item of items"
    ),
}
FUNCTIONS["tsx"] = FUNCTIONS["typescript"]
FUNCTIONS["python"] = dedent(FUNCTIONS["python"])
