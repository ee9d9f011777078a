"""Every module, package and class of the program says what it is for."""

import ast

import pytest

from terrain_demo.base.folders import SHIPPED

pytestmark = pytest.mark.quick

PACKAGE = SHIPPED / "terrain_demo"
SOURCES = sorted(PACKAGE.rglob("*.py"))


def test_every_module_and_class_has_a_docstring():
    missing = [
        f"{file.relative_to(PACKAGE).as_posix()}: {getattr(node, 'name', 'the module')}"
        for file in SOURCES
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Module | ast.ClassDef) and not ast.get_docstring(node)
    ]
    assert SOURCES and not missing, "\n".join(missing)


def test_every_folder_of_code_is_a_package_with_its_own_introduction():
    assert {file.parent / "__init__.py" for file in SOURCES} <= set(SOURCES)
