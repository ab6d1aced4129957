import pytest

from data.formats.support import GALLERY


@pytest.fixture
def refusal(command, write):
    """What a gallery model says of a file that it must refuse."""

    def run(model, parameter, text, *options):
        file = write(text, "given.txt")
        ran = command("run", GALLERY / f"{model}.srch", f"-p{parameter}=@{file}", *options, "--json")
        assert ran.code == 2, ran
        return ran.json["error"]["message"].replace(str(file), "F")

    return run
