import json
import shutil
import subprocess


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_project_outside_the_tree_can_use_the_installed_library(root, program, tmp_path):
    prefix, source, build = tmp_path / "prefix", tmp_path / "source", tmp_path / "build"
    output_of("cmake", "--install", program.parent, "--prefix", tmp_path / "staged")
    (tmp_path / "staged").rename(prefix)  # The package must not remember where it was put.
    shutil.copytree(root / "examples/library", source)
    output_of("cmake", "-S", source, "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", build)

    tickets = root / "examples/tickets"
    response = (tickets / "response.txt").read_text()
    outcome, value = output_of(build / "judge", tickets / "schema.json", response).splitlines()
    assert (outcome, json.loads(value)["users_affected"]) == ("recovered", 120)
    assert output_of(prefix / "bin/holdform", "--version").startswith("holdform ")
