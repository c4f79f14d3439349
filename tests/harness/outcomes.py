"""A result's problems by their codes, so that a test can say which it expects."""


def error_codes(result):
    return [problem.code for problem in result.problems if problem.severity == "error"]


def outcome_and_codes(result):
    """With the warnings' codes too."""
    return (result.outcome, *(problem.code for problem in result.problems))
