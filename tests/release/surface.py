"""Describes the public surface as nested dictionaries, so that the release's can be compared with today's."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import httpx
import numpy as np
import pandas as pd
from typer.main import get_command

import explain_engine
from tests.release.home import command_line

METHODS = (
    *("trepan", "beta", "goldeneye", "vin", "partial_dependence", "ice", "qii", "anchors", "lime", "shapley"),
    *("lemna", "local_gradient", "counterfactuals", "surrogate_tree", "permutation"),
)


def engine():
    """Of samplers and generators only the constructors count, since nobody but the engine calls their methods."""
    described = {}
    for name in explain_engine.__all__:
        exported = getattr(explain_engine, name)
        if inspect.ismodule(exported):
            described[name] = {part: _signature(getattr(exported, part)) for part in exported.__all__}
        elif issubclass(exported, Exception):
            described[name] = {base.__name__: {} for base in exported.__mro__ if base.__module__ == "builtins"}
        else:
            constructor = {} if inspect.isabstract(exported) else _signature(exported)
            described[name] = constructor | {"members": _members(exported)}
    return described


def results():
    """By the method that gives them, since the names of their classes are not public."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.integers(0, 101, (200, 2)), columns=["income", "debt"])
    table = explain_engine.Explainer(lambda rows: (rows["income"] > 50) & (rows["debt"] < 60), data, favourable=True)
    texts = explain_engine.Explainer(lambda texts: ["prize" in one for one in texts], ["a prize", "a lunch"], False)
    refused, approved = {"income": 40, "debt": 20}, {"income": 70, "debt": 20}
    found = {name: table.run(name, refused) for name in METHODS} | {
        "increase": table.run("increase", refused, features=["income"]),
        "contrast": table.run("contrast", refused, other=approved),
        "shapley of a text": texts.shapley("your prize"),
        "counterfactuals of a text": texts.counterfactuals("your prize"),
    }
    common = _members(explain_engine.Explanation)
    described = {
        name: {member: told for member, told in _parts(one).items() if member not in common}
        | {"format": one.format, "to_dict": {key: {} for key in one.to_dict()}}
        for name, one in found.items()
    }
    return described | {"cost": _parts(found["lime"].cost)}


def commands(command=None):
    command = command or get_command(command_line())
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    parameters = {}
    for one in command.params:
        for name in [f"argument {arguments.index(one) + 1}"] if one in arguments else one.opts:
            parameters[name] = {} if one.required else {"default": repr(one.default)}
            parameters[name] |= {trait: True for trait in ("is_flag", "multiple") if getattr(one, trait, False)}
            parameters[name] |= {"name": one.name} if one in arguments else {}
    return {"parameters": parameters} | {name: commands(one) for name, one in getattr(command, "commands", {}).items()}


def settings(*classes):
    """A default that is computed, such as the home folder, differs from machine to machine."""
    return {
        field.validation_alias or f"{kind.model_config['env_prefix']}{name}".upper(): (
            {} if field.is_required() or field.default_factory else {"default": repr(field.default)}
        )
        for kind in classes
        for name, field in kind.model_fields.items()
    }


def description(model):
    """Each key with its default and its choices, and the keys of its section if it has one."""
    schema = model.model_json_schema()

    def keys(node):
        if "$ref" in node:
            section = schema["$defs"][node["$ref"].rpartition("/")[2]]
            needed = section.get("required", ())
            return {"parameters": {name: key(one, name in needed) for name, one in section["properties"].items()}}
        inner = [node.get("items"), node.get("additionalProperties"), *node.get("anyOf", ())]
        choices = {f"may be {choice}": {} for choice in node.get("enum", ())}
        return choices | {name: told for one in inner if isinstance(one, dict) for name, told in keys(one).items()}

    def key(node, is_needed):
        return keys(node) | ({} if is_needed else {"default": node.get("default")})

    schema["$defs"]["top"] = schema
    return keys({"$ref": "top"})


def widget(server):
    """The attributes that the script reads from its tag."""
    script = httpx.get(f"{server.url}/widget.js").raise_for_status().text
    unpacked = [name for names in re.findall(r"\{([^{}]*)\} = script\.dataset", script) for name in names.split(",")]
    names = [*(name.partition(":")[0].strip() for name in unpacked), *re.findall(r"script\.dataset\.(\w+)", script)]
    return {f"data-{name}": {} for name in names}


def only_named(members, named):
    """Those that the manual names, and of what they hold likewise. A result's dictionary is public as a whole."""
    return {
        name: told if name in ("format", "parameters", "to_dict") else only_named(told, named)
        for name, told in members.items()
        if name in {*named, "parameters"}
    }


def newly_required(then, now, place=""):
    """The parameters that were added without a default, so that the release's calls fail."""
    if not (isinstance(then, dict) and isinstance(now, dict)):
        return []
    added = {name: one for name, one in now.get("parameters", {}).items() if name not in then.get("parameters", {})}
    needed = [f"{place}/{name} is required now" for name, one in added.items() if "default" not in one]
    return needed + [one for key in then for one in newly_required(then[key], now.get(key), f"{place}/{key}")]


def _signature(function):
    parameters = {}
    for at, one in enumerate(inspect.signature(function).parameters.values()):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            parameters[one.kind.description] = {"default": "empty"}
        else:
            parameters[one.name] = {"kind": one.kind.description} | ({} if one.kind == one.KEYWORD_ONLY else {"at": at})
            parameters[one.name] |= {} if one.default is one.empty else {"default": repr(one.default)}
    return {"parameters": parameters}


def _members(kind):
    names = {*dir(kind), *kind.__annotations__, *(one.name for one in (fields(kind) if is_dataclass(kind) else ()))}
    members = {name: getattr(kind, name, None) for name in sorted(names) if not name.startswith("_")}
    return {name: _signature(member) if inspect.isroutine(member) else {} for name, member in members.items()}


def _parts(result, outer=()):
    """Its members, and the attributes of the objects that its fields hold, such as a contribution or a leaf."""
    members = {name: told for name, told in _members(type(result)).items() if not (outer and told)}
    outer = (*outer, type(result))
    for name in {one.name for one in fields(result)} & set(members):
        held = getattr(result, name)
        for part in held.values() if isinstance(held, Mapping) else held if isinstance(held, list | tuple) else [held]:
            if is_dataclass(part) and type(part) not in outer:
                members[name] |= _parts(part, outer)
    return members
