"""The example builds in each of the three ways that a user may take the library."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def assert_works(program, **options):
    obj = output(program, Path(__file__).parent / "version1.slosh", "0.3", **options)
    assert obj.startswith("# time 10.25 s, 3 droplets\nv ")


def build_example(folder, flag):
    output("cmake", "-S", EXAMPLES, "-B", folder, flag)
    output("cmake", "--build", folder, "--parallel", "2")
    return folder / "frame_to_obj"


@pytest.fixture(scope="module")
def prefix(bin_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output("cmake", "--install", bin_dir.parent / "protocol", "--prefix", folder)
    return folder


def test_with_pkg_config(prefix, tmp_path):
    (file,) = prefix.rglob("slosh.pc")
    environment = os.environ | {"PKG_CONFIG_PATH": str(file.parent)}
    flags = output("pkg-config", "--cflags", "--libs", "slosh", env=environment).split()
    strict = ["-std=c99", "-pedantic", "-Wall", "-Werror", f"-Wl,-rpath,{file.parents[1]}"]
    output("cc", *strict, EXAMPLES / "frame_to_obj.c", *flags, "-o", tmp_path / "example")
    assert_works(tmp_path / "example")


def test_with_find_package(prefix, tmp_path):
    assert_works(build_example(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}"))


def test_only_prefixed_names_are_exported(prefix):
    libraries = list(prefix.rglob("libslosh.so"))
    if not libraries:
        pytest.skip("reads an ELF library")
    names = output("nm", "-D", "--defined-only", "--format=just-symbols", libraries[0]).split()
    assert "slosh_decode" in names
    assert [name for name in names if not name.startswith(("slosh_", "_"))] == []


def test_with_fetch_content_from_a_git_url(tmp_path):
    # A repository of the files as they are now, so that it also works outside a checkout.
    source = tmp_path / "source"
    for folder in "cmake", "common", "protocol":
        shutil.copytree(ROOT / folder, source / folder)
    shutil.copy(ROOT / "CMakeLists.txt", source)
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in "init -b main", "add .", "commit --no-gpg-sign -m Slosh":
        output(*git, *step.split())
    assert_works(build_example(tmp_path / "build", f"-DSLOSH_GIT_URL={source.as_uri()}"))
