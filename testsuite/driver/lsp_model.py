"""Holds a server's messages to metaModel.json, the protocol's own description of its types."""

import functools
import json
import os
from pathlib import Path

BASE_TYPES = {"string": str, "URI": str, "DocumentUri": str, "boolean": bool, "integer": int,
              "uinteger": int, "decimal": float, "null": type(None)}


class Model:
    @staticmethod
    @functools.cache
    def named_by_environment():
        path = os.environ.get("SPMD_LSP_MODEL")
        return Model(json.loads(Path(path).read_text())) if path else None

    def __init__(self, model):
        self.methods = {one["method"]: one for one in model["requests"] + model["notifications"]}
        self.types = {one["name"]: one for kind in ("structures", "enumerations", "typeAliases")
                      for one in model[kind]}

    def allows(self, message, asked):
        if "method" in message:
            return self.fits(message["params"], self.methods[message["method"]]["params"])
        if "error" in message:
            return "result" not in message and set(message["error"]) == {"code", "message"}
        return not asked or self.fits(message["result"], self.methods[asked]["result"])

    def properties(self, structure):
        parents = structure.get("extends", []) + structure.get("mixins", [])
        return structure["properties"] + [one for parent in parents
                                          for one in self.properties(self.types[parent["name"]])]

    def fits_structure(self, value, structure):
        known = {one["name"]: one for one in self.properties(structure)}
        return (isinstance(value, dict) and set(value) <= set(known)
                and all(self.fits(value[name], one["type"]) if name in value
                        else one.get("optional") for name, one in known.items()))

    def fits_named(self, value, named):
        if "properties" in named:
            return self.fits_structure(value, named)
        if "values" in named:
            return value in [one["value"] for one in named["values"]]
        return self.fits(value, named["type"])

    def fits(self, value, wanted):
        kind = wanted["kind"]
        if kind == "base":
            return type(value) is BASE_TYPES[wanted["name"]]
        if kind == "reference":
            return self.fits_named(value, self.types[wanted["name"]])
        if kind == "or":
            return any(self.fits(value, item) for item in wanted["items"])
        if kind == "array":
            return isinstance(value, list) and all(self.fits(one, wanted["element"])
                                                   for one in value)
        if kind == "map":
            return isinstance(value, dict) and all(self.fits(one, wanted["value"])
                                                   for one in value.values())
        return kind == "literal" and self.fits_structure(value, wanted["value"])
